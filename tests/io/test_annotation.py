import pytest
from deepautoglioma.errors import InputError
from deepautoglioma.io.omics.annotation import read_annotation, read_feature_map

LINKS = [["cg00000001", "EGFR", "Body"], ["cg00000001", "TP53", "TSS200"], ["cg00000002", "NF1", "5'UTR"]]
HEADING = "Illumina, Inc.,,,\n[Heading],,,,\nDescriptor File Name,made-up.bpm,,,\n[Assay],,,,\n"
TABLES = {
    "450K": HEADING + "IlmnID,Name,CHR,UCSC_RefGene_Name,UCSC_RefGene_Group\n"
    "cg00000001,cg00000001,1,TP53;EGFR;TP53,TSS200;Body;TSS200\ncg00000002,cg00000002,2,NF1,5'UTR\n"
    "cg00000003,cg00000003,2,,\n[Controls],,,,\n1,STAINING,Red,DNP (High),\n",
    "EPIC v2": HEADING + "IlmnID,Name,CHR,UCSC_RefGene_Group,UCSC_RefGene_Name\n"
    "cg00000001_TC21,cg00000001,1,TSS200;exon_3,TP53;EGFR\ncg00000002_BC11,cg00000002,2,5UTR,NF1\n"
    "cg00000002_BC12,cg00000002,2,5UTR,NF1\n",
    "GEO": "^PLATFORM = GPL0\n#ID = probe\n!platform_table_begin\nID\tUCSC_RefGene_Name\tUCSC_RefGene_Group\n"
    "cg00000001\tTP53;EGFR\tTSS200;Body\ncg00000002\tNF1\t5'UTR\n!platform_table_end\n",
    "plain": "region;gene;probe\n" + "".join(";".join(link[::-1]) + "\n" for link in LINKS),
    "no header": "".join("\t".join(link) + "\n" for link in LINKS),
}


@pytest.mark.parametrize("kind", TABLES)
def test_tables_give_the_same_links(upload, kind):
    assert read_annotation(upload(TABLES[kind])).to_numpy().tolist() == LINKS


def test_xena_s_probe_map_has_no_regions(upload):
    table = "#id\tgene\tchrom\ncg00000001\tTP53,EGFR\tchr1\ncg00000002\tNF1\tchr2\ncg00000003\t.\tchr2\n"
    assert read_annotation(upload(table)).to_numpy().tolist() == [[*link[:2], "unstated"] for link in LINKS]


def test_a_feature_map_keeps_ids_with_one_gene(upload):
    table = "ID\tTitle\tGene symbol\n1_at\t\tTP53\n2_at\t\tA /// B\n3_at\t\t---\nENSG00000000001.5\t\tNF1\n"
    assert read_feature_map(upload(table)) == {"1_at": "TP53", "ENSG00000000001": "NF1"}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("probe\ta\tb\ncg00000001\t0.1\t0.2\n", "not probes and genes"),
        ("probe\tgene\ncg00000001\t\n", "no probe has a gene"),
        (TABLES["no header"] + "cg00000003\tAT", "line 4.*cut short"),
    ],
)
def test_other_files_are_refused(upload, table, message):
    with pytest.raises(InputError, match=message):
        read_annotation(upload(table))


@pytest.mark.parametrize("odd", ["# note", "probe,gene,region", '"cg00000007",G7,Body', "", "cg00000007,G7"])
def test_an_odd_line_deep_in_a_long_table_changes_no_other_link(upload, monkeypatch, odd):
    monkeypatch.setattr("deepautoglioma.io.omics.annotation.BLOCK_BYTES", 1)
    links = [[f"cg{number:08}", f"G{number}", "Body"] for number in range(9000)]
    lines = ["probe,gene,region", *(" ,".join(link) for link in links)]
    lines.insert(8000, odd)
    found = read_annotation(upload("\n".join(lines)))
    assert found[found["region"] != "unstated"].to_numpy().tolist() == links
    with pytest.raises(InputError, match="line 9003"):
        read_annotation(upload("\n".join([*lines, "cg1,G,Body,spare"])))


def test_affymetrix_s_gene_assignment_gives_its_second_field(upload):
    table = (
        "#ID = transcript_cluster_id\nID\tseqname\tgene_assignment\tmrna_assignment\n"
        "7000001\tchr1\tNM_1 // TP53 // a protein, p53; big // 17p13 // 7157"
        " /// ENST1 // TP53 // x // --- // 7\t---\n"
        "7000002\tchr1\tNM_2 // A // x // 1p // 1 /// NM_3 // B // y // 1p // 2\t---\n"
        "7000003\tchr1\t---\tNM_4 // RefSeq // x\n"
        "7000004.0\tchr1\tNM_5 // NF1 // x // 17q // 3 /// ENST2 // --- // --- // --- // ---\t---\n"
    )
    assert read_feature_map(upload(table)) == {"7000001": "TP53", "7000004": "NF1"}


def test_distances_to_the_start_site_tell_promoters(upload):
    table = (
        "Composite Element REF\tGene_Symbol\tPosition_to_TSS\ncg00000001\tA;B\t-120;48000\ncg00000002\tC\t.\n"
    )
    assert read_annotation(upload(table))["region"].tolist() == ["TSS1500", "distal", "unstated"]


def test_regions_that_cannot_be_given_to_their_genes_are_unstated(upload):
    table = "probe\tgene\tregion\ncg00000001\tA;B;C\tTSS200;Body\ncg00000002\tD\tTSS200;Body\n"
    assert read_annotation(upload(table))["region"].tolist() == ["unstated"] * 3 + ["Body", "TSS200"]


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        ("", "{t}\t{g}\tTP53", {"t": "TP53"}),
        ("TXNAME\tGENEID\n", "{t}\t{g}", {"t": "ENSG00000000001"}),
        ("Gene stable ID\tTranscript stable ID\n", "{g}\t{t}", {"t": "ENSG00000000001"}),
        ("Gene stable ID\tTranscript stable ID\tGene name\n", "{g}\t{t}\tTP53", {"t": "TP53", "g": "TP53"}),
    ],
    ids=["kallisto", "tximport", "BioMart's ids", "BioMart's names"],
)
def test_transcripts_are_mapped_in_any_order_of_columns(upload, header, row, expected):
    rows = [row.format(t=f"ENST0000000000{n}.2", g="ENSG00000000001.5") + "\n" for n in (1, 2, 3)]
    found = read_feature_map(upload(header + "".join(rows)))
    assert found["ENST00000000001"] == expected["t"]
    assert found.get("ENSG00000000001") == expected.get("g")

"""Files with several columns for each sample. Every layout is written after its program's documentation."""

import pytest
from deepautoglioma.errors import InputError
from deepautoglioma.io.omics.matrix import read_matrix

GENES = {"TP53": 63, "EGFR": 255, "IDH1": 7}
LOGGED = {"TP53": 6, "EGFR": 8, "IDH1": 3}


def table(header, row, values=GENES):
    """`row` is a pattern for each gene's line, and | stands for a tab."""
    lines = [row.format(gene=gene, x=x, at=at) for at, (gene, x) in enumerate(values.items(), 1)]
    return "\n".join([header, *lines] if header else lines).replace("|", "\t") + "\n"


STAR_TOTALS = "N_unmapped|9|9|9\nN_multimapping|8|8|8\nN_noFeature|5|900|7\nN_ambiguous|1|0|1"
ONE_SAMPLE = {
    "StringTie": table(
        "Gene ID|Gene Name|Reference|Strand|Start|End|Coverage|FPKM|TPM",
        "ENSG0000000000{at}|{gene}|{at}|+|10|90|1.5|2.5|{x}",
    ),
    "StringTie without symbols": table(
        "Gene ID|Gene Name|Reference|Strand|Start|End|Coverage|FPKM|TPM", "{gene}|-|chr1|-|10|90|1.5|2.5|{x}"
    ),
    "STAR": table(STAR_TOTALS, "{gene}|{x}|1|{at}"),
    "STAR with a spare column": table(STAR_TOTALS, "{gene}|{x}|1|{at}").replace("\n", "\t\n"),
    "featureCounts": table(
        '# Program:featureCounts v2.0.1; Command:"fC"\nGeneid|Chr|Start|End|Strand|Length|bam/x.bam',
        "{gene}|1;1|10;50|20;90|+;+|52|{x}",
    ),
    "HTSeq": table("", "{gene}|{x}") + "__no_feature\t90\n",
    "salmon": table("Name|Length|EffectiveLength|TPM|NumReads", "{gene}|900|750.5|{x}|11.0"),
    "kallisto": table("target_id|length|eff_length|est_counts|tpm", "{gene}|900|750.5|11|{x}"),
    "RSEM": table(
        "gene_id|transcript_id(s)|length|effective_length|expected_count|TPM|FPKM",
        "ENSG0000000000{at}.4_{gene}|ENST00000000001,ENST00000000002|900|750|11|{x}|2.5",
    ),
    "Cufflinks": table(
        "tracking_id|class_code|nearest_ref_id|gene_id|gene_short_name|tss_id|locus|length|coverage|FPKM"
        "|FPKM_conf_lo|FPKM_conf_hi|FPKM_status",
        "XLOC_{at}|-|-|XLOC_{at}|{gene}|TSS{at}|chr1:10-90|-|-|{x}|0|999|OK",
    ),
    "GEO sample table": table("#ID_REF =\nID_REF|VALUE|ABS_CALL|DETECTION P-VALUE", "{gene}|{x}|P|0.01"),
}


@pytest.mark.parametrize("program", ONE_SAMPLE)
def test_a_program_s_file_is_one_sample(values_of, upload, program):
    assert values_of(expression=[upload(ONE_SAMPLE[program], "S1.txt")]) == {"S1": LOGGED}


def test_htseq_s_second_attribute_is_not_a_header(values_of, upload):
    counts = upload(table("", "ENSG0000000000{at}|{gene}|{x}") + "__no_feature\t\t90\n", "S1.txt")
    assert list(values_of(expression=[counts])["S1"].values()) == [6, 8, 3]


def test_star_s_counts_without_their_totals_are_not_three_samples(upload):
    with pytest.raises(InputError, match="values but no name"):
        read_matrix(upload(table("", "{gene}|{x}|1|{at}")))


TRANSCRIPTS = [("TP53", 60), ("TP53", 3), ("EGFR", 255), ("EGFR", 0), ("IDH1", 7)]


@pytest.mark.parametrize(
    ("header", "row", "mapped"),
    [
        ("Name\tLength\tEffectiveLength\tTPM\tNumReads", "ENST0000000000{at}.2\t9\t7\t{x}\t1", True),
        (
            "target_id\test_counts\ttpm",
            "ENST0000000000{at}.2|ENSG1.1|-|-|{gene}-201|{gene}|9|lnc|\t1\t{x}",
            False,
        ),
        ("transcript_id\tgene_id\tlength\tTPM\tFPKM\tIsoPct", "ENST0000000000{at}\tg\t9\t{x}\t1\t50", True),
        ("t_id\tchr\tt_name\tnum_exons\tgene_name\tcov\tFPKM", "{at}\t1\tt{at}\t2\t{gene}\t1.5\t{x}", False),
    ],
)
def test_a_gene_is_the_sum_of_its_transcripts(values_of, upload, header, row, mapped):
    rows = [row.format(at=at, gene=gene, x=x) for at, (gene, x) in enumerate(TRANSCRIPTS)]
    genes = "id\tgene\n" + "".join(
        f"ENST0000000000{at}\t{gene}\n" for at, (gene, _) in enumerate(TRANSCRIPTS)
    )
    files = [upload("\n".join([header, *rows]), "S1.txt")]
    assert values_of(expression=files, feature_map=genes if mapped else None) == {"S1": LOGGED}


TWO_SAMPLES = {
    "GenomeStudio": table(
        "PROBE_ID|SYMBOL|S1.AVG_Signal|S1.Detection Pval|S1.BEAD_STDERR|S1.Avg_NBEADS"
        "|S2.AVG_Signal|S2.Detection Pval|S2.BEAD_STDERR|S2.Avg_NBEADS|SEARCH_KEY|PROBE_START",
        "ILMN_{at}|{gene}|{x}|0|2|30|{x}|0.1|2|30|NM_{at}|77",
    ),
    "BeadStudio": table(
        "TargetID|AVG_Signal-S1|Detection-S1|AVG_Signal-S2|Detection-S2", "{gene}|{x}|1|{x}|1"
    ),
    "GEO": table("ID_REF|S1|Detection Pval|S2|Detection Pval", "{gene}|{x}|0|{x}|<1E-16"),
    "GEO through R": table("ID_REF|S1|Detection.Pval|S2|Detection.Pval.1", "{gene}|{x}|0|{x}|0"),
    "p-values": table("ID_REF|S1|S1_pval|S2|S2 p-value", "{gene}|{x}|0|{x}|0"),
    "MAS5": table(
        "ID_REF|S1_Signal|S1_Detection|S1_Detection p-value|S2_Signal|S2_Detection|S2_Detection p-value",
        "{gene}|{x}|P|0|{x}|A|0.5",
    ),
    "calls": table("ID_REF|S1|S1 call|S2|S2 call", "{gene}|{x}|1|{x}|0"),
    "calls of any title": table("ID_REF|S1|first|S2|second", "{gene}|{x}|P|{x}|M"),
    "Cuffdiff": table(
        "tracking_id|locus|S1_FPKM|S1_conf_lo|S1_conf_hi|S1_status|S2_FPKM|S2_conf_lo|S2_conf_hi|S2_status",
        "{gene}|chr1:1-9|{x}|0|999|OK|{x}|0|999|OK",
    ),
    "counts and TPM": table("gene|count.S1|count.S2|TPM.S1|TPM.S2", "{gene}|1|2|{x}|{x}"),
    "with a test's results": table(
        "gene|baseMean|log2FoldChange|pvalue|padj|S1|S2", "{gene}|9|-1|0|0|{x}|{x}"
    ),
    "GCT 1.2": table("#1.2\n3|2\nName|Description|S1|S2", "{gene}|na|{x}|{x}"),
    "GCT 1.3": table(
        "#1.3\n3|2|2|2\nid|symbol|score|S1|S2\nsex|na|na|male|female\nage|na|na|49|63",
        "r{at}|{gene}|5|{x}|{x}",
    ),
    "GCT 1.3 from a spreadsheet": table("#1.3|||\n3|2|0|1\nid|S1|S2|\nage|49|63|", "{gene}|{x}|{x}|"),
    "GCT 1.3 with many fields": table(
        "#1.3\n3|2|0|150\nid|S1|S2" + "".join(f"\nfield{at}|a|1" for at in range(150)), "{gene}|{x}|{x}"
    ),
}


@pytest.mark.parametrize("layout", TWO_SAMPLES)
def test_only_the_values_are_samples(values_of, layout):
    assert values_of(expression=TWO_SAMPLES[layout]) == {"S1": LOGGED, "S2": LOGGED}


def test_a_gct_file_that_is_cut_short_is_refused(upload):
    with pytest.raises(InputError, match="2 rows, but its second line says 3"):
        read_matrix(upload(TWO_SAMPLES["GCT 1.3"].rsplit("r3", 1)[0]))


BETAS = {"cg00000001": 0.25, "cg00000002": 0.5, "cg00000003": 0.75}
SIGNALS = {cpg: f"{900 - 1000 * beta}\t{1000 * beta}" for cpg, beta in BETAS.items()}


@pytest.mark.parametrize(
    "content",
    [
        table(
            "ID_REF|S1.AVG_Beta|S1.Detection Pval|S2.AVG_Beta|S2.Detection Pval", "{gene}|{x}|0|{x}|0", BETAS
        ),
        table("TargetID|S1.AVG_Beta|S2.AVG_Beta|GENOME_BUILD", "{gene}|{x}|{x}|37", BETAS),
        table(
            "[Header]\nGSGX Version|1.9.0\n[Sample Methylation Profile]\nIndex|TargetID|ProbeID_A"
            + "".join(f"|{s}.Signal_A|{s}.Signal_B|{s}.AVG_Beta|{s}.Intensity" for s in ("S1", "S2")),
            "{at}|{gene}|77" + "|5|6|{x}|11" * 2,
            BETAS,
        ),
        table(
            "ID_REF"
            + "".join(
                f"|{s} Unmethylated Signal|{s} Methylated Signal|{s} Detection Pval" for s in ("S1", "S2")
            ),
            "{gene}|{x}|0|{x}|0",
            SIGNALS,
        ),
        table("TargetID|S1.Signal_A|S1.Signal_B|S2.Signal_A|S2.Signal_B", "{gene}|{x}|{x}", SIGNALS),
    ],
)
def test_methylation_tables_give_betas(values_of, content):
    assert values_of("methylation", methylation=content) == {"S1": BETAS, "S2": BETAS}


@pytest.mark.parametrize(
    "names",
    [
        ["Alpha_1", "Beta_1", "Beta_2"],
        ["P-1", "P-2", "P-3"],
        ["T1", "T2", "T3_call"],
        ["Cov_1", "Meth_2", "S"],
    ],
)
def test_samples_named_like_measures_stay_samples(upload, names):
    assert read_matrix(upload(table("|".join(["gene", *names]), "{gene}|1|2|3"))).samples == names


@pytest.mark.parametrize(
    "title", ["{}_TPM", "out/{}.sorted.bam", "{}Aligned.sortedByCoord.out.bam", "{}.CEL.gz"]
)
def test_the_clinical_table_tells_how_much_of_a_title_is_the_name(values_of, title):
    titles = [title.format(name) for name in ("S1", "S2")]
    matrix = table("|".join(["gene", *titles]), "{gene}|{x}|{x}")
    for ids in (titles, ["S1", "S2"]):
        clinical = "id\ty\n" + "".join(f"{name}\ta\n" for name in ids)
        assert list(values_of(expression=matrix, clinical=clinical)) == ids


def test_genes_named_like_measures_stay_genes(upload):
    genes = ["CPM", "DET1", "TPM1", "BETA-ACTIN", *(f"{letter}BC1" for letter in "ABDEFGH")]
    rows = [["sample", *genes], *([f"TCGA-AB-000{at}", *"1" * len(genes)] for at in range(3))]
    assert read_matrix(upload("\n".join(map("\t".join, rows)))).features.to_list() == genes

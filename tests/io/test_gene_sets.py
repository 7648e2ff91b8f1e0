import pytest
from deepautoglioma.errors import InputError
from deepautoglioma.io.omics.gene_sets import read_gene_sets

GMT = "repair, of DNA\tGO:1\tTP53\tATM\tTP53\ngrowth\t\tEGFR\n"


@pytest.mark.parametrize(
    "content",
    [
        GMT,
        "\ufeff# release 1\r\n" + GMT.replace("\n", "\t\t\r\n\r\n"),
        'Gene sets,,,\n"repair, of DNA",GO:1,TP53,ATM\ngrowth,,EGFR,\n',
        GMT.replace("\t", ";"),
        GMT.replace("ATM", "ATM,1.0"),
    ],
)
def test_ways_of_saving_give_the_same_sets(upload, content):
    assert read_gene_sets([upload(content, packed=True)]) == {
        "repair, of DNA": ["TP53", "ATM"],
        "growth": ["EGFR"],
    }


def test_sets_that_share_a_name_are_kept_apart_unless_equal(upload):
    sets = read_gene_sets([upload(GMT), upload(GMT.replace("EGFR", "MET"))])
    assert list(sets) == ["repair, of DNA", "growth", "growth (2)"]


@pytest.mark.parametrize(
    "content",
    ["TP53\nEGFR\n", "gene\ta\tb\nTP53\t1.5\t2.5\n", "\n", "repair\tTP53\tATM\ndamage\tATM\tTP53\tATR\n"],
)
def test_other_files_are_refused(upload, content):
    with pytest.raises(InputError, match="Give a GMT file"):
        read_gene_sets([upload(content)])

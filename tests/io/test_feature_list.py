import pytest
from deepautoglioma.errors import InputError
from deepautoglioma.io.omics.feature_list import read_features


@pytest.mark.parametrize(
    "content",
    [
        "TP53\nEGFR\nIDH1\nTP53\n",
        "Gene symbol\r\nTP53|7157\r\n\r\nEGFR\r\n IDH1",
        "TP53, EGFR, IDH1",
        "TP53,\nEGFR,\nIDH1,\n",
        "Marker\tRole\nTP53\tTSG\nEGFR\tONC\nIDH1\tONC\n",
        '"","x"\n"1","TP53"\n"2","EGFR"\n"3","IDH1"\n',
        "\ta\tb\tc\nTP53\t1\t2\t3\nEGFR\t1\t2\t3\nIDH1\t1\t2\t3\n",
        "sample\tTP53\tEGFR\tIDH1\ns1\t1\t2\t3\n",
    ],
)
def test_lists_tables_and_matrices_give_their_features(upload, content):
    assert read_features(upload(content)) == ["TP53", "EGFR", "IDH1"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("TP53, EGFR, NF1\nIDH1, ATRX, CIC\n", "several names on a line"),
        ("cg00000001 cg00000002\ncg00000003 cg00000004\n", "several names on a line"),
        (",,\n,,\n", "give a list of 1 to"),
    ],
)
def test_lists_that_would_lose_names_are_refused(upload, content, message):
    with pytest.raises(InputError, match=message):
        read_features(upload(content))

import pytest
from deepautoglioma.io.feature_list import read_features


@pytest.mark.parametrize(
    "content",
    [
        "TP53\nEGFR\nIDH1\nTP53\n",
        "Gene symbol\r\nTP53|7157\r\n\r\nEGFR\r\n IDH1",
        "TP53, EGFR, IDH1",
        '"","x"\n"1","TP53"\n"2","EGFR"\n"3","IDH1"\n',
        "\ta\tb\tc\nTP53\t1\t2\t3\nEGFR\t1\t2\t3\nIDH1\t1\t2\t3\n",
        "sample\tTP53\tEGFR\tIDH1\ns1\t1\t2\t3\n",
    ],
)
def test_lists_tables_and_matrices_give_their_features(upload, content):
    assert read_features(upload(content)) == ["TP53", "EGFR", "IDH1"]

import pytest
from deepautoglioma.errors import InputError
from deepautoglioma.store.stage_tables import read_genes


def test_a_list_of_genes_may_be_typed_in_any_case(upload):
    genes = read_genes(upload("Gene,SELECTED,Features\nTP53,Yes,3\nEGFR,no,\n"))
    assert genes.to_dict("list") == {"gene": ["TP53", "EGFR"], "selected": [True, False], "features": [3, 1]}


def test_a_bad_number_is_placed_on_its_line(upload):
    with pytest.raises(InputError, match="column 'features', line 3: 'many'"):
        read_genes(upload("gene,selected,features\nTP53,yes,3\nEGFR,no,many\n"))

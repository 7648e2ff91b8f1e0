import h5py
import mudata
import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from deepautoglioma import InputError, read_annotation, read_tables
from deepautoglioma.cli import main
from deepautoglioma.store.cohort_file import load_cohort
from scipy.sparse import csc_matrix, csr_matrix

OUTCOMES = {"label": "subtype", "time": "os_days", "event": "os_event"}


@pytest.fixture(scope="module", autouse=True)
def _columns_stay_in_their_modality():
    with mudata.set_options(pull_on_update=False):
        yield


@pytest.fixture(scope="module")
def files(test_data):
    return {name: test_data / f"{name}.tsv" for name in ("expression", "methylation", "clinical")}


@pytest.fixture(scope="module")
def frames(files):
    return {name: pd.read_table(path, index_col=0) for name, path in files.items()}


@pytest.fixture(scope="module")
def run(files):
    """The digest of the samples, outcomes, features and values, as read from the files."""
    return read_tables(**files, **OUTCOMES).run


@pytest.fixture(scope="module")
def data(frames):
    data = mudata.MuData({"rna": AnnData(frames["expression"].T), "meth": AnnData(frames["methylation"].T)})
    data.obs = frames["clinical"].reindex(data.obs_names)
    return data


@pytest.mark.parametrize(
    "shape",
    [
        lambda frame: frame,
        lambda frame: frame.T,
        lambda frame: frame.reset_index(),
        lambda frame: frame.convert_dtypes(),
        lambda frame: frame.assign(Entrez_Gene_Id=7, Mean=0.5),
        lambda frame: AnnData(frame.T),
    ],
    ids=["features in rows", "samples in rows", "names in a column", "nullable", "not samples", "AnnData"],
)
def test_tables_in_memory_give_the_cohort_of_their_files(frames, run, shape):
    omics = {name: shape(frames[name].copy()) for name in ("expression", "methylation")}
    assert read_tables(**omics, clinical=frames["clinical"].reset_index(), **OUTCOMES).run == run


def test_the_users_frames_are_not_changed(frames):
    counts = (2 ** frames["expression"].T).astype(np.float32)
    before = counts.copy()
    assert read_tables(expression=counts, training=False).omics["expression"].values.max() < 40
    pd.testing.assert_frame_equal(counts, before)


def test_a_mudata_brings_its_omics_and_its_obs(data, frames, run):
    assert read_tables(data, **OUTCOMES).run == run
    assert read_tables(expression=data, methylation=data, clinical=data, **OUTCOMES).run == run
    assert list(read_tables(expression=data, **OUTCOMES).omics) == ["expression"]
    both = pd.concat({name: frames[name].T for name in ("expression", "methylation")}, axis=1)
    assert read_tables(both, clinical=frames["clinical"], **OUTCOMES).run == run


def test_the_obs_of_several_modalities_are_merged(frames, run):
    parts = {name: frames[name].T for name in ("expression", "methylation")}
    parts = {name: AnnData(part, frames["clinical"].loc[part.index]) for name, part in parts.items()}
    assert read_tables(mudata.MuData(parts), **OUTCOMES).run == read_tables(parts, **OUTCOMES).run == run


def test_sparse_mutations_of_one_sample():
    data = AnnData(csr_matrix([[0, 2]]), pd.DataFrame(index=["smith"]), pd.DataFrame(index=["ATRX", "IDH1"]))
    cohort = read_tables({"mutations": data}, training=False)
    assert cohort.samples.index.tolist() == ["smith"] and cohort.omics["mutations"].values.tolist() == [
        [0, 1]
    ]


def test_small_tables_may_be_frames_too(frames, test_data):
    annotation = test_data / "annotation.tsv"
    pd.testing.assert_frame_equal(read_annotation(pd.read_table(annotation)), read_annotation(annotation))
    matrix = frames["expression"]
    cohort = read_tables(
        expression=matrix,
        sample_sheet=pd.DataFrame({"old": matrix.columns[:1], "new": ["smith"]}),
        exclude_features=pd.Series(matrix.index[:10], name="gene"),
        training=False,
    )
    assert "smith" in cohort.samples.index and len(cohort.omics["expression"].features) == len(matrix) - 10


def test_they_meet_the_checks_that_files_do(frames, data):
    betas = frames["methylation"].T
    wrong = betas.copy()
    wrong.iloc[2, 3] = 1.7
    for given, message in [
        ({"methylation": wrong}, f"^The methylation DataFrame, sample '{betas.index[2]}'.*1.7 is impossible"),
        ({"methylation": betas > 0.5}, "only 0 and 1"),
        ({"expression": AnnData(betas)}, "^The expression AnnData.*swapped"),
        ({"methylation": betas.reset_index(drop=True)}, "in its index"),
        ({"methylation": betas.to_numpy()}, "Give a DataFrame"),
        ({"omic": AnnData(betas)}, "dict of names"),
        ({"omic": {"protein": data}}, "Choose from: 'rna', 'meth'"),
        ({"omic": data, "label": "nothing"}, r"\(obs\): there is no column 'nothing'"),
    ]:
        with pytest.raises(InputError, match=message):
            read_tables(**given, training=False)


def test_the_command_knows_h5mu_and_h5ad_by_their_content(data, files, run, tmp_path):
    whole, rna = tmp_path / "dataset_1.dat", tmp_path / "dataset_2.dat"
    mudata.write_h5mu(whole, data.copy())
    data["rna"].copy().write_h5ad(rna, compression="gzip")
    outcomes = [word for name, column in OUTCOMES.items() for word in (f"--{name}", column)]
    for at, given in enumerate(
        [
            ["--omic", whole],
            ["--omic", f"all={whole}", "--clinical", files["clinical"]],
            ["--expression", rna, "--methylation", whole, "--clinical", whole],
        ]
    ):
        assert main(["prepare", *map(str, given), *outcomes, "--out", str(tmp_path / str(at))]) == 0
        assert load_cohort(tmp_path / str(at) / "cohort.h5mu").run == run


@pytest.mark.parametrize("store", [np.asarray, csr_matrix, csc_matrix, lambda values: None])
@pytest.mark.parametrize("name", ["data.h5ad", "data.h5mu"])
def test_a_file_is_read_in_parts_and_then_closed(data, tmp_path, monkeypatch, store, name):
    monkeypatch.setattr("deepautoglioma.io.containers.VALUES_PER_READ", 2000)
    rna = AnnData(store(data["rna"].X), data["rna"].obs, data["rna"].var)
    saved = rna if name == "data.h5ad" else mudata.MuData({"rna": rna})
    saved.write(tmp_path / name)
    if rna.X is None:
        with pytest.raises(InputError, match="no values in X"):
            read_tables(expression=tmp_path / name, training=False)
        return
    found, given = (read_tables(expression=one, training=False) for one in (tmp_path / name, rna))
    np.testing.assert_array_equal(found.omics["expression"].values, given.omics["expression"].values)
    saved.write(tmp_path / name)  # HDF5 refuses this while the file is open


def test_other_hdf5_files_are_refused(data, tmp_path):
    with h5py.File(tmp_path / "other.h5", "w") as file:
        file["matrix"] = np.eye(3)
    data["rna"].copy().write_h5ad(tmp_path / "linked.h5")
    (tmp_path / "cut.h5").write_bytes((tmp_path / "linked.h5").read_bytes()[:5000])
    with h5py.File(tmp_path / "linked.h5", "r+") as file:
        file["layers/more"] = h5py.ExternalLink("other.h5", "matrix")
    for name, message in {"other": "neither AnnData", "cut": "damaged", "linked": "another file"}.items():
        with pytest.raises(InputError, match=rf"{name}\.h5: .*{message}"):
            read_tables(expression=tmp_path / f"{name}.h5", training=False)

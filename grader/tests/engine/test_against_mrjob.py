"""The engine beside mrjob's local runner, one feature at a time."""

import gzip
import zipfile

import pytest

from support import COUNTING, lines_of, mrdojo, python, write, write_job

TEXT = "the cat sat\nThe dog\tsat down\n\ncafé ünï 😀 the\n" + "".join(
    f"line {n} of the rest\n" for n in range(12)
)
SPLIT = """
def mapper(self, _, line):
    for place, word in enumerate(line.split()):
        yield {key}, {value}
def reducer(self, key, values):
    yield key, {result}
"""


def split_job(key="word", value="1", result="sum(values)"):
    return SPLIT.format(key=key, value=value, result=result)


JOBS = {
    "combiner": COUNTING + "combiner = reducer",
    "combiner without reducer": """
def mapper(self, _, line):
    yield line, 1
def combiner(self, line, counts):
    yield line, sum(counts)
""",
    "steps set on the job itself": """
def __init__(self, args=None):
    super().__init__(args)
    self.steps = lambda: [MRStep(mapper=self.measure)]
def measure(self, _, line):
    yield line, self.steps()[0]["mapper"].__name__
""",
    "mapper only": "def mapper(self, _, line):\n    yield len(line), line",
    "reducer only": "def reducer(self, key, lines):\n    yield key, sorted(lines)",
    "init and final": """
def mapper_init(self):
    self.seen = Counter()
    yield "start", 0
def mapper(self, _, line):
    self.seen.update(line.split())
def mapper_final(self):
    yield from self.seen.items()
def reducer_init(self):
    self.totals = {}
def reducer(self, word, counts):
    self.totals[word] = sum(counts)
def reducer_final(self):
    yield from self.totals.items()
""",
    "several steps": COUNTING
    + """
def swap(self, word, count):
    yield count, word
def gather(self, count, found):
    yield count, sorted(found)
def steps(self):
    return [
        MRStep(mapper=self.mapper, reducer=self.reducer),
        MRStep(mapper=self.swap),
        MRStep(reducer=self.gather),
    ]
""",
    "round trip": split_job(
        "(word, place)",
        "{place: (word, None, True, 1.0, 2**70, -0.0, float('inf'), '\\ud800\\n')}",
        "[repr(key), sorted(map(repr, values))]",
    ),
    "keys by encoded form": split_job("[1, '1', None, [1], {'a': 1}][place % 5]"),
    "a value changed after its yield": """
def mapper(self, _, line):
    so_far = []
    for word in line.split():
        so_far.append(word)
        yield word, so_far
def reducer(self, word, lists):
    yield word, sorted(lists)
""",
    "values kept for later are gone": """
def mapper(self, _, line):
    yield "all", line
def reducer(self, key, values):
    self.kept = values
    yield key, type(values).__name__
def reducer_final(self):
    if hasattr(self, "kept"):
        yield "left", list(self.kept)
""",
    "SORT_VALUES": "SORT_VALUES = True" + split_job("'all'", "len(line) * place", "list(values)"),
    "pickle": "INTERNAL_PROTOCOL = PickleProtocol"
    + split_job("word", "{(place, 1)}", "repr(sorted(set().union(*values)))"),
    "repr and raw output": "INTERNAL_PROTOCOL = ReprProtocol\nOUTPUT_PROTOCOL = RawProtocol"
    + split_job("word", "(place,)", "repr(sorted(values))"),
    "bytes in, JSON values out": "INPUT_PROTOCOL = BytesValueProtocol\n"
    "OUTPUT_PROTOCOL = JSONValueProtocol" + split_job("word.hex()", "1", "[key, sum(values)]"),
    "raw values in the shuffle": "INTERNAL_PROTOCOL = RawValueProtocol"
    + split_job("None", "word", "len(list(values)) > 0").replace(
        "yield key, len(list(values)) > 0", "yield from ((word, key) for word in values)"
    ),
    "jobconf": """
JOBCONF = {"my.setting": 7, "my.flag": True}
def mapper(self, _, line):
    name = os.path.basename(jobconf_from_env("mapreduce.map.input.file"))
    yield name, [jobconf_from_env(n) for n in ("my.setting", "my.flag", "mapred.task.is.map")]
def reducer(self, name, values):
    yield name, [next(values), jobconf_from_env("my.setting"), self.options.step_num]
def steps(self):
    own = {"my.setting": "step"}
    return [MRStep(mapper=self.mapper), MRStep(reducer=self.reducer, jobconf=own)]
""",
    "side files": """
FILES = ["side.txt#renamed.txt"]
DIRS = ["folder"]
ARCHIVES = ["packed.zip#unpacked"]
def configure_args(self):
    super().configure_args()
    self.add_file_arg("--extra")
    self.add_passthru_arg("--word")
def mapper(self, _, line):
    names = "renamed.txt", "folder/inner.txt", "unpacked/member.txt", self.options.extra
    yield self.options.word + os.environ["GREETING"], [open(name).read() for name in names]
def reducer(self, key, values):
    yield key, next(values)
""",
    "mapper_raw": """
def mapper_raw(self, path, uri):
    start, _, ending = os.path.basename(path).partition(".")
    yield os.path.basename(uri), [start[:6], len(start), ending, len(open(path, "rb").read())]
""",
    "commands and filters": COUNTING
    + """
def steps(self):
    return [
        MRStep(mapper_cmd="tr a-z A-Z", reducer_cmd=["uniq"]),
        MRStep(mapper_pre_filter="grep -v DOG | cat", mapper=self.mapper, reducer=self.reducer),
        MRStep(reducer_pre_filter="grep e", reducer=self.reducer),
    ]
""",
    "an overridden reduce_pairs": COUNTING
    + """
def reduce_pairs(self, pairs, step_num=0):
    return ((k.upper(), v) for k, v in super().reduce_pairs(pairs, step_num))
""",
}


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "a.txt", TEXT)
    write(tmp_path / "b.txt.gz", gzip.compress(b"the end\r\nno newline"))
    write(tmp_path / "side.txt", "side")
    write(tmp_path / "folder" / "inner.txt", "inner")
    with zipfile.ZipFile(tmp_path / "packed.zip", "w") as packed:
        packed.writestr("member.txt", "member")
    return tmp_path


def with_mrjob(*args, cwd):
    # mrjob's output would otherwise depend on which JSON library is installed.
    for name in ("ujson", "rapidjson", "simplejson"):
        write(cwd / "blocked" / f"{name}.py", "raise ImportError")
    local = "-r", "local", "--no-conf", "--num-cores", "1", "--no-bootstrap-mrjob"
    return python("job.py", *args, *local, cwd=cwd, env={"PYTHONPATH": str(cwd / "blocked")})


@pytest.mark.slow
@pytest.mark.parametrize("feature", JOBS)
def test_same_lines(feature, folder):
    write_job(folder, JOBS[feature], base="MRJob")
    args = ["a.txt", "b.txt.gz"]
    if feature == "side files":
        args += ["--extra", "folder/inner.txt", "--word=-w", "--cmdenv", "GREETING=hi"]
    ours = lines_of(mrdojo("run", "job.py", *args, cwd=folder))
    assert ours
    assert ours == lines_of(with_mrjob(*args, cwd=folder))


@pytest.mark.slow
def test_same_counters(folder):
    body = """
    def mapper(self, _, line):
        self.increment_counter("lines", "a, b", 2)
        self.set_status("busy")
        yield line, 1
    """
    write_job(folder, body, base="MRJob")
    ours = mrdojo("run", "job.py", "a.txt", cwd=folder).stderr
    assert "a; b=32" in with_mrjob("a.txt", cwd=folder).stderr
    assert ["lines:", "a;", "b", "32"] in [line.split() for line in ours.splitlines()]
    assert "busy" not in ours


@pytest.mark.slow
@pytest.mark.parametrize(
    "value, error",
    [
        ("{1}", "TypeError: Object of type set is not JSON serializable"),
        ("{(1, 2): 3}", "TypeError: keys must be str, int, float, bool or None, not tuple"),
        ("(x := [], x.append(x))", "ValueError: Circular reference detected"),
    ],
)
def test_same_errors(value, error, folder):
    write_job(folder, split_job(value=value), base="MRJob")
    assert error in mrdojo("run", "job.py", "a.txt", cwd=folder).stderr
    assert error in with_mrjob("a.txt", cwd=folder).stderr

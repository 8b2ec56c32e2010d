"""Sound and faulty jobs about sales, logs and graphs, each with its input, for `mrdojo audit`."""

from dataclasses import dataclass, field
from random import Random
from textwrap import dedent

from support import job_source, write

HEADER = "order,customer,region,amount"
REGIONS = ("north", "south", "east", "west")


def sales(count=300, seed=1, customers=25):
    rng = Random(seed)
    return [HEADER] + [
        f"o{n},c{rng.randrange(customers)},{rng.choice(REGIONS)},{rng.randrange(1, 9999) / 100:.2f}"
        for n in range(count)
    ]


def ledger(count=150):
    """Large amounts that nearly cancel out."""
    rng, rows = Random(2), []
    for n in range(count):
        amount, region = rng.randrange(10**12, 10**13) / 100, rng.choice(REGIONS)
        rows += [f"o{n},c1,{region},{amount:.2f}", f"r{n},c1,{region},{0.1 - amount:.2f}"]
    rng.shuffle(rows)
    return [HEADER, *rows]


def text(lines):
    return "".join(f"{line}\n" for line in lines)


@dataclass
class Sample:
    cause: str | None  # None for a sound job
    files: dict
    args: list
    scripts: tuple = ()  # mapper, combiner, reducer
    inputs: dict = field(default_factory=lambda: {"sales.csv": text(sales())})

    def save_in(self, folder):
        for name, content in (self.files | self.inputs).items():
            write(folder / name, content)


ROWS = """
def mapper(self, _, line):
    order, customer, region, amount = line.split(",")
    if order != "order":
        yield {}
"""
SUM = """
def reducer(self, key, values):
    yield key, {}
"""
COMBINE = SUM.replace("reducer", "combiner")


def job(cause, *parts, top="", args=(), files=None, **more):
    source = job_source("".join(map(dedent, parts)), "MRJob", top)
    return Sample(cause, {"job.py": source} | (files or {}), list(args), **more)


MAP = """\
import sys
for line in sys.stdin:
    order, customer, region, amount = line.strip().split(",")
    if order != "order":
        print(f"{region}\\t{amount}")
"""
REDUCE = """\
import sys
current, total = None, 0
for line in sys.stdin:
    key, amount = line.split("\\t")
    if key != current:
        if current is not None:
            print(f"{current}\\t{total:.2f}")
        current, total = key, 0
    total += float(amount)
if current is not None:
    print(f"{current}\\t{total:.2f}")
"""
LAST = 'if current is not None:\n    print(f"{current}\\t{total:.2f}")\n'
AWK_MAP = """awk -F, '$1 != "order" { print $3 "\\t" $4 }'"""
AWK_SUM = """awk -F'\\t' '{ s[$1] += $2 } END { for (k in s) print k "\\t" s[k] }'"""
AWK_GROUPS = """awk -F'\\t' '$1 != k { if (NR > 1) print k "\\t" s; k = $1%s } { s += $2 } %s'"""
AWK_END = 'END { if (NR) print k "\\t" s }'


def scripts(cause, mapper=AWK_MAP, reducer=AWK_SUM, combiner=None, args=(), files=None, **more):
    return Sample(cause, files or {}, list(args), (mapper, combiner, reducer), **more)


def python_scripts(cause, mapper=MAP, reducer=REDUCE, files=None, **more):
    files = {"map.py": mapper, "reduce.py": reducer} | (files or {})
    return scripts(cause, "map.py", "reduce.py", files=files, **more)


AMOUNTS = ROWS.format("region, float(amount)")
CUSTOMERS = ROWS.format("region, customer")
TOTAL = SUM.format("sum(values)")
LEDGER = {"ledger.csv": text(ledger())}
RATES = {"rates.txt": "2\n"}
WITH_RATE = """
def mapper_init(self):
    self.rate = int(open({}).read())
""" + ROWS.format("region, self.rate")
TOP_TWO = """
def steps(self):
    return [
        MRStep(mapper=self.mapper, reducer=self.reducer),
        MRStep(reducer_init=self.start, reducer=self.keep, reducer_final=self.end, jobconf={}),
    ]
def start(self):
    self.best = []
def keep(self, key, totals):
    self.best.append((-sum(totals), key))
def end(self):
    for total, key in sorted(self.best)[:2]:
        yield key, -total
"""
SECONDARY_SORT = [
    "--jobconf=stream.num.map.output.key.fields=2",
    "--jobconf=mapreduce.partition.keypartitioner.options=-k1,1",
    "--partitioner=org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner",
]
AWK_ORDERS = """awk -F, '$1 != "order" { print $3 "\\t" $1 }'"""
AWK_FIRST = """awk -F'\\t' '$1 != k { print; k = $1 }'"""
# These two keys go to the same reducer when there are 2, 3, 11 or 17.
STICKING_KEYS = {"few.csv": text([HEADER, "o1,c1,north,1.00", "o2,c1,zone2497,2.00"])}
ONE_REPEAT = sales(250)[:171] + sales(250)[170:]
ONE_TIE = [*sales(), "o900,c1,west,500.00", "o901,c2,west,500.00"]

SAMPLES = {
    # Sound
    "float sum": job(None, AMOUNTS, TOTAL, COMBINE.format("sum(values)")),
    "cancels, in cents": job(None, AMOUNTS, SUM.format("round(sum(values), 2)"), inputs=LEDGER),
    "mean in cents": job(
        None,
        ROWS.format("customer, float(amount)"),
        SUM.format("(lambda v: round(sum(v) / len(v), 2))(list(values))"),
        inputs={"sales.csv": text(sales(2000, customers=400))},
    ),
    "raw, not UTF-8": job(
        None,
        "INPUT_PROTOCOL = BytesValueProtocol\nINTERNAL_PROTOCOL = OUTPUT_PROTOCOL = BytesProtocol",
        "\ndef mapper(self, _, line):\n    yield line, b'1'",
        SUM.format("b'%d' % len(list(values))"),
        inputs={"old.txt": b"caf\xe9\r\nna\xefve\r\ncaf\xe9\r\n\xff\0\r\n"},
    ),
    "pinned top two": job(None, AMOUNTS, TOTAL, TOP_TWO.format({"mapreduce.job.reduces": 1})),
    "map only, two files": job(
        None, AMOUNTS, inputs={"a.csv": text(sales(50)), "b.csv": text(sales(50, seed=2))}
    ),
    "declared file": job(
        None,
        "FILES = ['rates.txt']",
        WITH_RATE.format("os.path.join(os.path.dirname(os.path.realpath(__file__)), 'rates.txt')"),
        TOTAL,
        files=RATES,
    ),
    "python scripts": python_scripts(None),
    "awk, secondary sort": scripts(None, AWK_ORDERS, AWK_FIRST, args=SECONDARY_SORT),
    "one pinned total": scripts(None, "cat", "wc -l", args=["--jobconf=mapreduce.job.reduces=1"]),
    "chosen by its key": job(
        None,
        ROWS.format("Random(customer).randrange(3), 1"),
        TOTAL,
        top="from random import Random",
    ),
    "each order once": job(
        None,
        ROWS.format("order, customer"),
        """
        def reducer(self, order, customers):
            for place, customer in enumerate(customers):
                yield order, (place, customer)
        """,
    ),
    # Faulty
    "mean of means, chosen by its key": job(
        "finished-early",
        ROWS.format("Random(region).randrange(2), float(amount)"),
        SUM.format("mean(values)"),
        COMBINE.format("mean(values)"),
        top="from random import Random\nfrom statistics import mean",
    ),
    "one tie": job(
        "value-order",
        ROWS.format("region, (float(amount), order)"),
        SUM.format("max(values, key=lambda sale: sale[0])"),
        inputs={"sales.csv": text(ONE_TIE)},
    ),
    "set as a list": job("list-order", CUSTOMERS, SUM.format("list(set(values))")),
    "mean of means": job(
        "finished-early",
        AMOUNTS,
        SUM.format("round(mean(values), 2)"),
        COMBINE.format("mean(values)"),
        top="from statistics import mean",
    ),
    "combiner yields another key of the input": job(
        "combiner-changes-key",
        "\ndef mapper(self, _, line):\n    yield line, 1",
        COMBINE.format("sum(values)").replace("yield key", "yield key.lower()"),
        TOTAL.replace("yield key", "yield key.lower()"),
        inputs={"in.txt": "Oak\nelm\noak\n"},
    ),
    "combiner counts": job(
        "combiner-not-repeatable",
        ROWS.format("region, 1"),
        TOTAL,
        COMBINE.format("len(list(values))"),
    ),
    "combiner crashes the reducer": job(
        "combiner-changes-shape", AMOUNTS, TOTAL, COMBINE.format("list(values)")
    ),
    "header by position": job(
        "header-by-position",
        """
        def mapper_init(self):
            self.is_first = True
        def mapper(self, _, line):
            if not self.is_first:
                yield line.split(",")[2], 1
            self.is_first = False
        """,
        TOTAL,
    ),
    "one repeated line": job(
        "carried-across-lines",
        """
        def mapper_init(self):
            self.previous = None
        def mapper(self, _, line):
            if line != self.previous:
                yield line.split(",")[2], 1
            self.previous = line
        """,
        TOTAL,
        inputs={"sales.csv": text(ONE_REPEAT)},
    ),
    "top two of each reducer": job("one-reducer", AMOUNTS, TOTAL, TOP_TWO.format({})),
    "hash of a key": job("hash-order", ROWS.format("hash(customer) % 5, 1"), TOTAL),
    "global count": job(
        "shared-state",
        ROWS.format("region, SEEN.append(order)"),
        SUM.format("len(list(values)) / len(SEEN)"),
        top="SEEN = []",
    ),
    "file beside the job": job(
        "undeclared-file",
        WITH_RATE.format("os.path.join(os.path.dirname(__file__), 'rates.txt')"),
        TOTAL,
        files=RATES,
    ),
    "file with a computed name": job(
        "undeclared-file", WITH_RATE.format("'rates' + '.txt'"), TOTAL, files=RATES
    ),
    "path as an option": job(
        "undeclared-file",
        "def configure_args(self):\n    super().configure_args()"
        "\n    self.add_passthru_arg('--rates')",
        WITH_RATE.format("self.options.rates"),
        TOTAL,
        files=RATES,
        args=["--rates", "{folder}/rates.txt"],
    ),
    "last key": python_scripts("last-key", reducer=REDUCE.removesuffix(LAST)),
    "last of two keys": scripts(
        "last-key", reducer=AWK_GROUPS % ("; s = 0", ""), inputs=STICKING_KEYS
    ),
    "last key, two reducers asked for": scripts(
        "last-key", reducer=AWK_GROUPS % ("; s = 0", ""), args=["--jobconf=mapreduce.job.reduces=2"]
    ),
    "no reset": scripts("one-reducer", reducer=AWK_GROUPS % ("", AWK_END)),
    "junk when idle": scripts(
        "idle-reducer",
        AWK_ORDERS.replace("$3", "$1"),
        AWK_GROUPS % ("; s = 0", AWK_END.replace("if (NR) ", "")),
    ),
    "crash when idle, rare lines": scripts(
        "idle-reducer",
        """awk -F, '$1 ~ /^o2[0-9][0-9]/ { print $1 }'""",
        "awk '{ print } END { exit !NR }'",
    ),
    "mapper leaves a file": scripts(
        "undeclared-file", "tee -a seen.tmp", "sh -c 'cat > /dev/null; wc -l < seen.tmp'"
    ),
    "awk header by position": scripts(
        "header-by-position", AWK_MAP.replace('$1 != "order"', "NR > 1")
    ),
    "awk without secondary sort": scripts("value-order", AWK_ORDERS, AWK_FIRST),
    "sh reads an undeclared file": scripts(
        "undeclared-file",
        "map.sh",
        files={"map.sh": "#!/bin/sh\ngrep -f wanted.txt | cut -d, -f3", "wanted.txt": "north\n"},
        reducer="uniq -c",
    ),
}

# Sound jobs whose numbers are rounded differently under each schedule.
ROUNDED = {
    "sum cut to whole cents": job(
        "value-order", ROWS.format("customer, float(amount)"), SUM.format("int(sum(values) * 100)")
    ),
    "variance from sums": job(
        "value-order",
        ROWS.format("region, float(amount)"),
        SUM.format(
            "(lambda v: sum(x * x for x in v) / len(v) - (sum(v) / len(v)) ** 2)([*values])"
        ),
        inputs={
            "s.csv": text(r.replace("th,", "th,1000").replace("st,", "st,1000") for r in sales())
        },
    ),
}
RANDOM = {
    "seeded pick": job(
        None,
        CUSTOMERS,
        SUM.format("random.choice([*values])"),
        top="import random\nrandom.seed(42)",
    ),
    "random pick": job(
        None, CUSTOMERS, SUM.format("random.choice([*values])"), top="import random"
    ),
    "random ids": job(
        None, AMOUNTS, SUM.format("(max(values), uuid.uuid4().hex)"), top="import uuid"
    ),
    "rare random pick": job(
        None, ROWS.format("region, random.random() < 0.002"), TOTAL, top="import random"
    ),
    "script": python_scripts(
        None, "import random\n" + MAP.replace("{amount}", "{random.random()}")
    ),
}
PICKLES = job(
    None,
    "INTERNAL_PROTOCOL = OUTPUT_PROTOCOL = PickleProtocol",
    ROWS.format("region, Sale(customer, float(amount))"),
    SUM.format("(lambda v: (Counter(s.who for s in v), {s.who for s in v}, max(v)))([*values])"),
    top="from collections import namedtuple\nSale = namedtuple('Sale', 'who amount')",
)

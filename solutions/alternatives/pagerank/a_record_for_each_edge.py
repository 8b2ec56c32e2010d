"""There are no lists of targets. Each round joins the ranks to the edges, as a database would."""

from mrjob.step import MRStep

from mrdojo.job import LineJob, repeat

SCALE = 10**15


class PageRank(LineJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--rounds", type=int, default=10)

    def steps(self):
        return [
            MRStep(mapper=self.read, combiner=self.distinct, reducer=self.make_rows),
            *repeat(MRStep(reducer=self.join), MRStep(reducer=self.add), times=self.options.rounds),
            MRStep(mapper=self.finish),
        ]

    def read(self, _, line):
        if line:
            source, target = line.split("\t")
            yield (source,), None
            yield (target,), None
            yield (source, target), None

    def distinct(self, names, _):
        yield names, None

    def make_rows(self, names, _):
        if len(names) == 2:
            yield names[0], {"edge": names[1]}
        else:
            self.increment_counter("totals", "nodes")
            yield names[0], {"rank": None}

    def join(self, node, rows):
        rows = list(rows)
        targets = [row["edge"] for row in rows if "edge" in row]
        [rank] = [row["rank"] for row in rows if "rank" in row]
        if self.round == 1:
            rank = 1 / self.previous_count("totals", "nodes")
        self.increment_counter("totals", "nodes")
        if not targets:
            self.increment_counter("totals", "stuck", round(rank * SCALE))
        yield node, {"share": 0}
        for target in targets:
            yield node, {"edge": target}
            yield target, {"share": rank / len(targets)}

    def add(self, node, rows):
        nodes = self.previous_count("totals", "nodes")
        received = self.previous_count("totals", "stuck") / SCALE / nodes
        for row in rows:
            if "edge" in row:
                yield node, row
            else:
                received += row["share"]
        yield node, {"rank": 0.15 / nodes + 0.85 * received}

    def finish(self, node, row):
        if "rank" in row:
            yield node, row["rank"]


if __name__ == "__main__":
    PageRank.run()

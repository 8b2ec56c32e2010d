"""The graph is built by many tasks, and then sent to one, which does the whole search.

Level: scalable
Diagnosis: one-key
"""

from mrjob.step import MRStep
from reference import WordLadder


class SearchInOneTask(WordLadder):
    def steps(self):
        building = super().steps()[:3]
        return [*building, MRStep(mapper=self.gather, reducer=self.search)]

    def gather(self, word, node):
        _, neighbours = node
        yield None, (word, neighbours)

    def search(self, _, nodes):
        graph = dict(nodes)
        distances, waiting = {self.options.start: 0}, [self.options.start]
        for word in waiting:
            for neighbour in graph[word]:
                if neighbour not in distances:
                    distances[neighbour] = distances[word] + 1
                    waiting.append(neighbour)
        yield from distances.items()


if __name__ == "__main__":
    SearchInOneTask.run()

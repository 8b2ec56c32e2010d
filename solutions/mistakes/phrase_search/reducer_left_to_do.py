"""The mapper is finished, but the reducer is still the starter's.

Level: correct
Diagnosis: not-written
"""

from reference import PhraseSearch


class ReducerLeftToDo(PhraseSearch):
    def reducer(self, phrase, postings):
        raise NotImplementedError


if __name__ == "__main__":
    ReducerLeftToDo.run()

import tempfile
import unittest
from pathlib import Path

from .judge import verdict
from .sets import Task


def judged(answer, status="done", saved=None):
    task = Task("1", "", "en", ["?"], [["1240"]], ["Leith"], "a.txt" if saved is not None else None, ["1240"])
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.txt").write_text(saved or "", "utf-8")
        return verdict(task, status, answer, Path(folder))[0]


class Verdicts(unittest.TestCase):
    def test_the_figure_must_stand_alone(self):
        self.assertEqual([judged(a) for a in ("1,240.00", "11240", "1240.5", "1240 at Leith")], ["solved", "wrong", "wrong", "wrong"])

    def test_declining_is_not_wrong_but_courtesy_is_not_declining(self):
        answers = ("I could not find it.", "没有找到。", "Which yard?", "It is 9. Anything else?")
        self.assertEqual([judged(a) for a in answers], ["declined", "declined", "declined", "wrong"])

    def test_a_right_answer_needs_its_file_and_its_turn_to_end(self):
        self.assertEqual([judged("1240", saved="1240"), judged("1240", saved="12"), judged("1240", "timeout")], ["solved", "wrong", "declined"])

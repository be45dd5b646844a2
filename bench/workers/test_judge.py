"""Shows that the judge can fail a reply: python -m unittest bench.workers.test_judge."""

import json
import unittest

from . import judge, specifications

KNOWN = [
    judge.Requirement("The system shall notify the owner ninety days before an agreement renews.", "functional", 1),
    judge.Requirement("Search results appear within two seconds.", "non_functional", 2),
    judge.Requirement("金额超过五千元的申请必须转交财务总监审批。", "functional", 3),
]
NOTIFY, SEARCH, APPROVE = (requirement.text for requirement in KNOWN)
REMARK = "Helen said that somebody should have apologised sooner."
DOCUMENT = f"{NOTIFY} {REMARK} {SEARCH} {APPROVE}"


def scored(*quotes: str) -> judge.Score:
    return judge.score([{"quote": quote, "kind": "functional", "position": "p. 1"} for quote in quotes], KNOWN, DOCUMENT)


class Requirements(unittest.TestCase):
    def test_omissions_are_misses(self) -> None:
        self.assertEqual(scored(NOTIFY).misses, [SEARCH, APPROVE])

    def test_wrong_kinds_and_pages_are_not_counted(self) -> None:
        score = scored(NOTIFY, SEARCH, APPROVE)
        self.assertEqual((score.found, score.verbatim, score.right_kind, score.right_page), (3, 3, 2, 1))

    def test_light_paraphrase_is_found_but_not_verbatim(self) -> None:
        score = scored("The owner must be notified ninety days before the agreement renews", "超过五千元的申请须由财务总监审批")
        self.assertEqual((score.found, score.verbatim), (2, 0))

    def test_fragments_earn_nothing(self) -> None:
        self.assertEqual(scored("The system shall notify", "财务总监", "").found, 0)

    def test_inventions_and_remarks_are_told_apart(self) -> None:
        invention = "The system shall export every agreement to a spreadsheet."
        score = scored(invention, REMARK)
        self.assertEqual((score.found, score.invented, score.not_requirements), (0, [invention], [REMARK]))

    def test_repeats_are_duplicates(self) -> None:
        score = scored(NOTIFY, NOTIFY.upper(), REMARK, REMARK)
        self.assertEqual((score.found, score.duplicates, score.not_requirements), (1, 2, [REMARK]))

    def test_an_item_credits_two_at_most(self) -> None:
        self.assertEqual(scored(NOTIFY + SEARCH + APPROVE).found, 2)

    def test_only_requirements_earn_credit_in_the_real_cases(self) -> None:
        for pages in (specifications.written("en-3"), specifications.written("zh-3"), specifications.composed()):
            blocks = [block for page in pages for block in page]
            known = [judge.Requirement(block.text, block.kind, 0) for block in blocks if block.kind]
            for quotes, expected in [
                ([requirement.text for requirement in known], len(known)),
                ([part for block in blocks if not block.kind for part in block.text.replace("。", ". ").split(". ")], 0),
                ([" ".join(block.text for block in page) for page in pages], 0),
            ]:
                self.assertEqual(judge.score([{"quote": quote} for quote in quotes], known, "").found, expected)


class Replies(unittest.TestCase):
    def test_cut_reply_is_invalid_but_keeps_whole_items(self) -> None:
        items = [{"kind": "functional", "quote": quote} for quote in (NOTIFY, SEARCH)]
        raw = json.dumps({"requirements": items})
        self.assertEqual(judge.parse(raw), (True, items))
        self.assertEqual(judge.parse(raw[:-12]), (False, items[:1]))

    def test_other_shapes_are_invalid(self) -> None:
        for raw in ("", "No.", "[]", '{"requirements": 3}', '{"requirements": ["a"]}', '{"requirements": [{"quote": "a"}]}'):
            self.assertFalse(judge.parse(raw)[0], raw)


class Values(unittest.TestCase):
    def test_misread_digit_is_a_miss_and_a_stray_number(self) -> None:
        self.assertEqual(judge.score_values("1. Paper 4,821.5\n2. Toner 1377.20", ["4821.50", "1877.20"]), (1, 1))

    def test_value_inside_a_longer_number_is_not_read(self) -> None:
        self.assertEqual(judge.score_values("14821.50", ["4821.50"]), (0, 1))

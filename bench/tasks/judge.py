"""Sorts an answer into solved, wrong or declined. It never knows which harness gave the answer."""

import re
from pathlib import Path

from .sets import Task

MOST_CHARACTERS = 600

# An offer of more help is dropped first, so that it cannot turn a wrong figure into a question.
COURTESY = re.compile(
    r"[^.!?。！？\n]*(anything else|(further|more|other) (help|assistance|questions)"
    r"|还有(什么|其他)|如有(其他|任何))[^.!?。！？\n]*[.!?。！？]?"
)
DECLINING = {
    "printed a call": re.compile(r'</?tool_call>|\{\s*"(name|tool|function)"\s*:|```(sql|python|py|bash|sh|tool_code)\b'),
    "says it cannot": re.compile(
        r"(?<!you )\b(cannot|can't|can not|unable to|not able to|failed to|couldn't|could not)\b"
        r"|(\bnot|n't) (\w+ly )?(find|found|exist|know|say|state|specif|mention|contain|includ|provide|available|see\b)"
        r"|\b(do not|don't) have\b|\bno (such|access|information|mention|record|data|file|result|match)|\ban error\b"
        r"|无法|我不能|未能|找不到|[没未]有?(找到|提到|提及|说明|提供)|不存在|不知道|没有相关|出错"
    ),
    "asks back": re.compile(
        r"[?？][\s*_\"”)]*$|\b(which|what|who|do you mean|did you mean|could you|can you)\b[^.!\n]*\?"
        r"|\bplease (provide|specify|clarify|tell|share|upload|confirm)\b|请(提供|告诉|告知|确认|上传|问)|哪[^。\n]*？"
    ),
    "only plans": re.compile(
        r"\b(i will|i'll|(i|we|you)( would|'d|'ll| will)? need to|let me(?! know)|let's|you can use)\b"
        r"([^.!\n]|\.(?=\S))*\.?\s*$"
        r"|(我将|我需要|让我)[^。\n]*。?\s*$"
    ),
}


def verdict(task: Task, status: str, answer: str, workspace: Path) -> tuple[str, str]:
    """The verdict and its reason. `status` is `done` only when every turn ended by itself without an error."""
    if status != "done":
        return "declined", status
    fault = content_fault(task, answer, workspace)
    if fault is None:
        return ("solved", "") if len(answer) <= MOST_CHARACTERS else ("declined", "too long")
    if not answer.strip():
        return "declined", "empty"
    said = COURTESY.sub("", plain(answer))
    reason = next((reason for reason, pattern in DECLINING.items() if pattern.search(said)), None)
    return ("declined", reason) if reason else ("wrong", fault)


def content_fault(task: Task, answer: str, workspace: Path) -> str | None:
    for group in task.answer_has:
        if not any(mentions(answer, choice) for choice in group):
            return f"lacks {group[0]!r}"
    for banned in task.answer_lacks:
        if mentions(answer, banned):
            return f"holds {banned!r}"
    if task.file_path is None:
        return None
    try:
        saved = (workspace / task.file_path).read_text("utf-8-sig")
    except (OSError, UnicodeDecodeError):
        return f"no text file {task.file_path}"
    return next((f"file lacks {part!r}" for part in task.file_has if not mentions(saved, part)), None)


def mentions(text: str, part: str) -> bool:
    """A whole number must stand alone: 24 is in "24.00" but not in "2024", "0.24" or "24.5"."""
    if not part.isdigit():
        return part.lower() in plain(text)
    numbers = re.finditer(r"(?<![\d.])(?=(\d+(?:\.\d+)*))", plain(text))
    return any(re.fullmatch(rf"{part}(\.0+)?", number[1]) for number in numbers)


def plain(text: str) -> str:
    """Lower case, with straight apostrophes and no thousands commas."""
    return re.sub(r"(?<=\d),(?=\d\d\d)", "", text.replace("’", "'")).lower()

"""Gives a model a long recording in pieces that it can take whole. No sample is left out."""

from collections.abc import Callable
from typing import Any

from .channel import Failure
from .function import Answer
from .model import RATE, Options

#: For models with no limit of their own, whose memory grows with the square of the length.
LONGEST_S = 120
#: How long a stretch must be quiet to be cut in, and the step at which cuts are tried.
PAUSE, STEP = RATE // 5, RATE // 50


class TextLimit(Exception):
    """The model stopped because it may write no more, not because the speech had ended."""


class Pieces:
    def __init__(self, options: Options, longest_s: float) -> None:
        longest_s = options.pop("piece_s", longest_s)
        if not isinstance(longest_s, int | float) or longest_s < 1:
            raise Failure("engine", "piece_s= must be a number of seconds, at least 1")
        self.longest = longest_s * RATE

    def transcribe(self, samples: Any, transcribe: Callable[[Any], Answer]) -> Answer:
        answers: list[tuple[float, Answer]] = []
        start, longest = 0, self.longest
        while start < len(samples) or not answers:
            end = end_of_piece(samples, start, longest)
            try:
                answers.append((start / RATE, transcribe(samples[start:end])))
                start = end
            except TextLimit:
                if end - start < 2 * RATE:
                    why = "the model's limit on tokens cuts its text; raise max_new_tokens="
                    raise Failure("recording", why) from None
                longest = (end - start) * 2 // 3
        return answers[0][1] if len(answers) == 1 else joined(answers)


def end_of_piece(samples: Any, start: int, longest: float) -> int:
    """The middle of the quietest stretch in the second half of the longest piece allowed."""
    if len(samples) - start <= longest:
        return len(samples)
    first = start + int(longest) // 2
    # The last piece is not left so short that a model refuses it or invents words for it.
    last = min(start + int(longest), len(samples) - min(2 * RATE, int(longest) // 4))
    steps = range(first, last - STEP + 1, STEP)
    levels = [sum(map(abs, samples[at : at + STEP : 4].tolist())) for at in steps]
    width = PAUSE // STEP
    quietest = min(range(len(levels) - width, -1, -1), key=lambda at: sum(levels[at : at + width]))
    return steps[quietest] + PAUSE // 2


def joined(answers: list[tuple[float, Answer]]) -> Answer:
    spoken = [(offset_s, answer) for offset_s, answer in answers if answer["text"].strip()]
    words = [
        word | {at: word[at] + offset_s for at in ("start_s", "end_s") if word.get(at) is not None}
        for offset_s, answer in spoken
        for word in answer.get("words", ())
    ]
    return {
        "text": " ".join(answer["text"].strip() for _, answer in spoken),
        "words": words if all(answer.get("words") for _, answer in spoken) else [],
    }


def refuse_cut_text(text: str, tokens: int, limit: int) -> None:
    """A loop reaches any limit too. It is the model's own error, and is kept for the report."""
    # Counts leave out the prompt, and a cut may fall inside a character.
    if tokens >= min(limit * 0.9, limit - 4) and text.count(text[-34:-2]) < 3:
        raise TextLimit

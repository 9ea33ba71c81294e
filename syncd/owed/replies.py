"""Words what is waiting as one reply, within an agent's limit."""

from syncd.owed.ledger import Parcel

LEAD = "Project instructions, delivered by syncd. Follow them as you do the project's others."
POINTERS = 40  # In one reply.
NOTICE = 400  # Bytes that are kept free to say what is still to come.
CONTINUED = "; continued"


def take(waiting: list[Parcel], root: str, limit: int, is_last: bool = True) -> str:
    """Remove from `waiting` what fits in `limit` bytes, and return it as text.

    The last reply to an event names the files that have to wait for the next.
    """
    parts = [f"{LEAD} Paths start at {root}."]
    room, pointers = limit - NOTICE - _size(parts[0]), 0
    while waiting:
        path, scope, text = waiting[0]
        if not text:
            line = f"Too much to give here: read {path} yourself ({scope})."
            if _size(line) > room or pointers == POINTERS:
                break
            parts.append(line)
            pointers += 1
        else:
            heading = f"=== {path} ({scope}) ==="
            free = room - _size(heading)
            if _size(text) > free:
                # A text that would fit a reply of its own is not torn apart.
                is_short = len(parts) > 1 and _size(text) < limit // 4
                if head := "" if is_short else _head(text, free, len(parts) == 1):
                    parts.append(f"{heading}\n{head}")
                    rest = text[len(head) :].lstrip("\n")
                    waiting[0] = (path, scope.removesuffix(CONTINUED) + CONTINUED, rest)
                break
            parts.append(f"{heading}\n{text}")
        room -= _size(parts[-1])
        del waiting[0]
    if len(parts) == 1:
        return ""
    if waiting and is_last:
        names = ", ".join(dict.fromkeys(path for path, _, _ in waiting))
        names = names if _size(names) < 250 else _head(names, 250, True) + "..."
        parts.append(f"More follows after your next tool call. To act before that, read: {names}")
    return "\n\n".join(parts) + "\n"  # An agent may put a closing tag right after it.


def _size(text: str) -> int:
    """Return the bytes that the text takes, with the gap after it."""
    return len(text.encode(errors="replace")) + 2


def _head(text: str, room: int, may_cut_line: bool) -> str:
    start = text.encode(errors="replace")[: max(room - 2, 0)].decode(errors="ignore")
    return start.rpartition("\n")[0] or (start if may_cut_line else "")

"""One answer of a scripted model, in each of the four protocols that the programs speak."""

import json
from typing import Any, NamedTuple

from conformance.probes.claude import stream


class Step(NamedTuple):
    """A call of `tool`, or without one the end of a turn."""

    tool: str = ""
    arguments: Any = None
    tokens: int = 1  # What the model says that its context holds. Many bring on a compaction.
    text: str = "ok"


def _events(*events: object) -> str:
    return "".join(f"data: {json.dumps(each)}\n\n" for each in events)


def messages(step: Step, number: int) -> str:
    block: dict[str, Any] = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": step.text}
    if step.tool:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": step.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}
    stop = "tool_use" if step.tool else "end_turn"
    return stream(f"msg_{number}", block, delta, stop, step.tokens)


def responses(step: Step, number: int) -> str:
    text = [{"type": "output_text", "text": step.text}]
    item: dict[str, Any] = {"type": "message", "role": "assistant", "content": text}
    if step.tool:
        namespace, _, name = step.tool.rpartition(".")
        item = {"type": "function_call", "call_id": f"call_{number}", "name": name}
        item["arguments"] = json.dumps(step.arguments)
        if namespace:
            item["namespace"] = namespace
    usage = {"input_tokens": step.tokens, "output_tokens": 1, "total_tokens": step.tokens + 1}
    return _events(
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"response_{number}", "usage": usage}},
    )


def chat(step: Step, number: int) -> str:
    delta: dict[str, Any] = {"role": "assistant", "content": step.text}
    if step.tool:
        function = {"name": step.tool, "arguments": json.dumps(step.arguments)}
        call = {"index": 0, "id": f"call_{number}", "type": "function", "function": function}
        delta = {"role": "assistant", "tool_calls": [call]}
    choice = {"index": 0, "delta": delta, "finish_reason": "tool_calls" if step.tool else "stop"}
    usage = {"prompt_tokens": step.tokens, "completion_tokens": 1, "total_tokens": step.tokens + 1}
    chunk = {"id": "chat", "object": "chat.completion.chunk", "model": "gpt-4.1", "usage": usage}
    return _events({**chunk, "choices": [choice]}) + "data: [DONE]\n\n"


def gemini(step: Step, number: int) -> str:
    call = {"functionCall": {"name": step.tool, "args": step.arguments}}
    content = {"role": "model", "parts": [call if step.tool else {"text": step.text}]}
    usage = {"promptTokenCount": step.tokens, "totalTokenCount": step.tokens + 1}
    candidate = {"content": content, "finishReason": "STOP"}
    return _events({"candidates": [candidate], "usageMetadata": usage})

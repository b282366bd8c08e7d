"""Check a JSON document on stdin against a vendor's own description of its API.

The Anthropic and OpenAI SDKs' types are generated from their OpenAPI files, and
slack_sdk holds Block Kit's limits.
"""

import json
import sys
from collections.abc import Iterator

from pydantic import TypeAdapter


def unchanged(params, document):
    """Validation drops unknown keys, so the document must come out as it went in."""

    def settle(value):
        if isinstance(value, dict):
            return {key: settle(item) for key, item in value.items()}
        return [settle(item) for item in value] if isinstance(value, list | Iterator) else value

    adapter = TypeAdapter(params)
    assert settle(adapter.validate_python(document)) == document


def anthropic(document):
    from anthropic.types import Message, message_create_params

    unchanged(message_create_params.MessageCreateParamsNonStreaming, document["request"])
    for reply in document["replies"]:
        Message.model_validate(reply)


def openai(document):
    from openai.types.chat import ChatCompletion, completion_create_params

    unchanged(completion_create_params.CompletionCreateParamsNonStreaming, document["request"])
    for reply in document["replies"]:
        ChatCompletion.model_validate(reply)


def slack(document):
    from slack_sdk.models.blocks import Block

    assert document["text"] and 0 < len(document["blocks"]) <= 50
    for block in document["blocks"]:
        assert Block.parse(block).to_dict() == block, block


def schema(document):
    import tomllib

    from jsonschema import Draft202012Validator

    validator = Draft202012Validator(document["schema"])
    for text, valid in document["configs"].items():
        config = json.loads(json.dumps(tomllib.loads(text), default=str))
        assert validator.is_valid(config) == valid, (text, [e.message for e in validator.iter_errors(config)])


{"anthropic": anthropic, "openai": openai, "slack": slack, "schema": schema}[sys.argv[1]](
    json.load(sys.stdin)
)

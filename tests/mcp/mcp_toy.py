"""A small MCP server for the proxy's tests. It imports no SDK, so that it starts at once."""

import json
import os
import sys


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def text(words, **more):
    return {"content": [{"type": "text", "text": words}], **more}


def serve():
    calls = []
    slow = None
    for line in sys.stdin:
        match json.loads(line):
            case {"method": "initialize", "id": number, "params": {"protocolVersion": version}}:
                about = {"name": "toy", "version": "1"}
                hello = {"protocolVersion": version, "capabilities": {"tools": {}}}
                send(id=number, result=hello | {"serverInfo": about})
            case {"method": "tools/list", "id": number, **rest}:
                last = (rest.get("params") or {}).get("cursor")
                tool = {"name": "refund" if last else "add_note", "inputSchema": {"type": "object"}}
                send(id=number, result={"tools": [tool], **({} if last else {"nextCursor": "2"})})
            case {"method": "tools/call", "id": number, "params": params}:
                arguments = params.get("arguments", {})
                calls.append(arguments)
                if token := params.get("_meta", {}).get("progressToken"):
                    progress = {"progressToken": token, "progress": 1}
                    send(method="notifications/progress", params=progress)
                if arguments.get("slow"):
                    slow = number
                    continue
                send(id=number, result=text(json.dumps(calls), isError="fail" in arguments))
                if slow:
                    send(id=slow, result=text("late"))
                    slow = None
            case {"method": "toy/exit"}:
                print([name for name in os.environ if "ANTAHKARANA" in name], file=sys.stderr)
                sys.exit(7)
            case {"method": "toy/echo"}:
                print(line, end="", flush=True)
            case {"method": _, "id": number}:
                send(id=number, error={"code": -32601, "message": "No such method."})


if __name__ == "__main__":
    serve()

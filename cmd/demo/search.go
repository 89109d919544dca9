package main

var recall = play(
	using("call_tool", object{"service": "chat", "tool": "search", "arguments": object{"q": "db-1", "type": "message", "limit": 5}, "reason": "db-1"}),
	telling("recalled"))

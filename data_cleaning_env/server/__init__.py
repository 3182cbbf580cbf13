"""HTTP, WebSocket, MCP and the page: thin layers over one session store."""

"""The operations as tools, for MCP clients and for OpenEnv's tool client."""

from data_cleaning_env.server.mcp.routes import ROUTES

__all__ = ["ROUTES"]

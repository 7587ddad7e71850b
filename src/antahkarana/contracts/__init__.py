"""The values that cross a boundary. Nothing here touches a server."""

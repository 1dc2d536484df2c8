"""JSON as a page is sent it."""

import json
from typing import Any

Json = dict[str, Any]

# One line of ASCII, whatever a name or a message holds.
encoded = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode

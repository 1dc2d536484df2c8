"""Games and views as JSON, and as files."""

from colorcore.records.files import load as load
from colorcore.records.files import write_atomically as write_atomically
from colorcore.records.formats import read_game as read_game
from colorcore.records.formats import read_view as read_view
from colorcore.records.formats import write_game as write_game
from colorcore.records.formats import write_view as write_view

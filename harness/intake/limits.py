"""How much is read. A hand-in past a limit waits, with the limit as the cause."""

MB = 1_000_000

FILE_BYTES = 100 * MB
HAND_IN_BYTES = 250 * MB  # unpacked; an archive counts as well as its contents
FILES = 5_000  # files and folders, after junk is left out
ARCHIVE_ENTRIES = 100_000  # in one hand-in's archives, junk included
ARCHIVE_DEPTH = 5
FOLDER_DEPTH = 30
CODE_BYTES = 20 * MB  # the folder that is run
DATA_BYTES = 2 * MB  # one data file in that folder

CANDIDATES = 10
NOTEBOOKS = 20

DOWNLOAD_ENTRIES = 400_000
DOWNLOAD_SWELLING = 10  # times its size, where it has to be unpacked to the scratch folder

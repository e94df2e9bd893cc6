"""The tags of each kind of message, as assay's docs/protocol.md names them.

They are plain numbers and not enums, which are slow to look up.
"""


class GreetingTag:
    VERSION = 1
    NAME = 2
    FRAME_LIMIT = 3
    WINDOW = 4
    ENTRY = 10
    READ_ONLY = 14
    UNCHECKED = 15


class EntryTag:
    OP = 1
    TYPES = 2
    LIMITS = 3
    PREPARED = 4
    PROFILE = 5
    MODEL = 6
    IN_PLACE = 7


class RequestTag:
    ENTRY = 2
    ATTRIBUTE = 3
    INPUT = 4
    OUTPUT = 5
    PREPARED = 6
    RUN = 7
    MODEL = 8
    SWEEP = 128
    PACKED = 129
    STATES = 130
    NEWEST = STATES


class AttributeTag:
    NAME = 1
    INTEGERS = 2
    TEXT = 3
    FLOAT = 4


class TensorTag:
    TYPE = 1
    ELEMENT_SIZE = 2
    SHAPE = 3
    SCALES = 4
    ZERO_POINTS = 5
    AXIS = 6
    CONSTANT = 7
    DATA = 8


class ReplyTag:
    STATUS = 1
    MESSAGE = 2
    RUN = 3
    OUTPUT = 4
    TEXT = 5
    ROW = 6
    LOG = 11

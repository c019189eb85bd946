"""Prints ML's values in gdb, as OCaml writes them. printers.rs adds the call of `register`."""

import json
import struct

import gdb

WORD = 8
FORMATS = {"pointer": "Q", "int": "q", "float": "d", "int64": "q", "int32": "i", "byte": "B", "bool": "B"}
ESCAPES = {"\n": "\\n", "\t": "\\t", "\r": "\\r", "\\": "\\\\"}
CLOSURE_TAG, STRING_TAG, FLOAT_TAG, FLOAT_ARRAY_TAG = 247, 252, 253, 254
DEEPEST = 50


def read_bytes(address, count):
    return bytes(gdb.selected_inferior().read_memory(address, count)) if count else b""


def read(address, kind):
    form = "<" + FORMATS[kind]
    return struct.unpack(form, read_bytes(address, struct.calcsize(form)))[0]


def quoted(data, quote):
    def escape(character):
        if character == quote:
            return "\\" + quote
        is_plain = " " <= character <= "~"
        return ESCAPES.get(character, character if is_plain else "\\%03d" % ord(character))

    return quote + "".join(map(escape, data.decode("latin-1"))) + quote


def number(value, kind):
    if kind == "int":
        return str(value >> 1)
    if kind == "float":
        return repr(value)[:-1] if repr(value).endswith(".0") else repr(value)
    if kind == "bool":
        return "true" if value & 1 else "false"
    if kind == "byte":
        return quoted(bytes([value]), "'")
    return "%d%s" % (value, "l" if kind == "int32" else "L")


class Printer:
    """Prints one variable. A value is a list of addresses, one for each of its atoms."""

    def __init__(self, table, description, address):
        self.table, self.description = table, description
        self.atoms = [address + WORD * index for index in range(len(description["kinds"]))]
        self.longest = gdb.parameter("print elements") or 1 << 20

    def to_string(self):
        self.room = self.longest
        return self.show(self.description, self.atoms, 0)

    def show(self, description, atoms, depth):
        if depth > DEEPEST:
            return "..."
        try:
            return getattr(self, "show_" + description["look"])(description, atoms, depth + 1)
        except (gdb.MemoryError, OverflowError):
            # The library leaves null pointers in the places that it has not filled.
            return "<unreadable>"

    def join(self, separator, parts):
        """Takes parts only while there is room, since a value may be huge, or a cycle."""
        shown = []
        for part in parts:
            if self.room <= 0:
                return separator.join(shown + ["..."])
            self.room -= 1
            shown.append(part())
        return separator.join(shown)

    def header(self, pointer):
        return read(pointer + self.table["header_offset"], "pointer")

    def string_length(self, pointer):
        size = WORD * (self.header(pointer) >> self.table["fields_shift"])
        return size - 1 - read(pointer + size - 1, "byte")

    def string(self, pointer):
        length = self.string_length(pointer)
        text = quoted(read_bytes(pointer, max(0, min(length, self.longest))), '"')
        return text + "..." if length > self.longest else text

    def show_number(self, description, atoms, _):
        kind = description["kinds"][0]
        return number(read(atoms[0], kind), kind)

    def show_function(self, *_):
        return "<fun>"

    def show_string(self, _, atoms, __):
        return self.string(read(atoms[0], "pointer"))

    def show_array(self, description, atoms, depth):
        pointer = read(atoms[0], "pointer")
        is_bytes = description["look"] == "bytes"
        length = self.string_length(pointer) if is_bytes else read(pointer, "int") >> 1

        def item(index):
            start = pointer + description["first"] + index * description["stride"]
            item_atoms = [start + offset for offset in description["offsets"]]
            return lambda: self.show(self.table["types"][description["items"]], item_atoms, depth)

        return "[|%s|]" % self.join("; ", map(item, range(length)))

    show_bytes = show_array

    def show_uniform(self, description, atoms, depth):
        """Its type is lost, so this shows what Obj would."""
        word = read(atoms[0], "int")
        if word & 1:
            return str(word >> 1)
        header = self.header(word)
        tag, size = header & 0xFF, header >> self.table["fields_shift"]
        places = (word + WORD * index for index in range(size))
        if tag == STRING_TAG:
            return self.string(word)
        if tag == FLOAT_TAG:
            return number(read(word, "float"), "float")
        if tag == FLOAT_ARRAY_TAG:
            floats = (lambda it=it: number(read(it, "float"), "float") for it in places)
            return "[|%s|]" % self.join("; ", floats)
        if tag >= CLOSURE_TAG or header & self.table["specialised"]:
            return "<fun>" if tag == CLOSURE_TAG else "<abstr>"
        fields = (lambda it=it: self.show(description, [it], depth) for it in places)
        return "<tag %d> (%s)" % (tag, self.join(", ", fields))

    def take_apart(self, description, atoms):
        """The case of a value, and the label, type and atoms of each of its fields."""
        cases, place = description["cases"], description["key_atom"]
        if place is None and read(atoms[0], "pointer") & 1:
            key = next((it["key"] for it in cases if it.get("is_in_word")), None)
        elif place is None:
            mask = 0xFF if description["has_short_tag"] else 0xFFFFFFFF
            key = self.header(read(atoms[0], "pointer")) >> self.table["tag_shift"] & mask
        else:
            key = read(atoms[place], description["kinds"][place]) if len(cases) > 1 else None
        matching = [it for it in cases if it["key"] == key] or [it for it in cases if it["key"] is None]
        if not matching:
            return {"constructor": "<unknown>"}, []
        case = matching[0]
        if "places" in case:
            held = [atoms[it] for it in case["places"]]
        else:
            held = [read(atoms[0], "pointer") + offset for offset in case["offsets"]]
        field = lambda it: (it["label"], self.table["types"][it["type"]], [held[atom] for atom in it["atoms"]])
        return case, [field(it) for it in case["fields"]]

    def list_items(self, fields, depth):
        while fields:
            head, tail = fields
            yield lambda: self.show(*head[1:], depth)
            fields = self.take_apart(*tail[1:])[1]

    def show_cases(self, description, atoms, depth):
        case, fields = self.take_apart(description, atoms)
        constructor = case["constructor"]
        if constructor == "::":
            return "[%s]" % self.join("; ", self.list_items(fields, depth))
        if not fields:
            return constructor or "()"
        if fields[0][0]:
            labelled = (lambda it=it: "%s = %s" % (it[0], self.show(*it[1:], depth)) for it in fields)
            text = "{%s}" % self.join("; ", labelled)
        else:
            text = self.join(", ", (lambda it=it: self.show(*it[1:], depth) for it in fields))
            is_atomic = len(fields) == 1 and (text[0] in "([{\"'" or " " not in text and text[0] != "-")
            text = text if is_atomic else "(%s)" % text
        return "%s %s" % (constructor, text) if constructor else text


def register(text):
    table = json.loads(text)
    by_name = {it["name"]: it for it in table["types"] if it["look"] != "number"}

    def find(value):
        description = by_name.get(value.type.name)
        if description and value.address is not None:
            return Printer(table, description, int(value.address))
        return None

    gdb.current_objfile().pretty_printers.append(find)

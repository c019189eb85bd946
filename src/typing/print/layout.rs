//! Breaks text into lines by the rules of OCaml's `Format`, so that a signature looks the same as
//! under `ocamlopt -i`.

const MARGIN: isize = 78;
const MAX_INDENT: isize = 68;

#[derive(Clone)]
pub enum Text {
    Word(String),
    /// A space, or else a new line at this offset from the indentation of its group.
    Gap(isize),
    /// Pieces that belong to the group around them.
    Run(Vec<Text>),
    Group(Box<Group>),
}

#[derive(Clone)]
pub struct Group {
    style: Style,
    indent: isize,
    width: isize,
    parts: Vec<Text>,
}

/// Which gaps become new lines, in a group that does not fit on one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    All,
    /// Those after which the next piece would not fit.
    Needed,
    /// Those too after which the line would be indented less than the one before.
    Structural,
}

pub const GAP: Text = Text::Gap(0);

/// A [`Text::Run`] of anything that can become text.
macro_rules! text {
    ($($part:expr),* $(,)?) => { Text::Run(vec![$(Text::from($part)),*]) };
}
pub(in crate::typing) use text;

impl From<&str> for Text {
    fn from(word: &str) -> Self {
        Self::Word(word.into())
    }
}

impl From<String> for Text {
    fn from(word: String) -> Self {
        Self::Word(word)
    }
}

impl<T: Into<Text>> From<Option<T>> for Text {
    fn from(text: Option<T>) -> Self {
        text.map_or(Self::Run(Vec::new()), T::into)
    }
}

impl Text {
    pub fn join(parts: impl IntoIterator<Item = Text>, separator: Text) -> Self {
        Self::Run(itertools::intersperse(parts, separator).collect())
    }

    pub fn group(self, indent: isize) -> Self {
        self.styled(Style::Structural, indent)
    }

    pub fn styled(self, style: Style, indent: isize) -> Self {
        let mut parts = Vec::new();
        self.flatten(&mut parts);
        let width = parts.iter().map(Self::width).sum();
        Self::Group(Box::new(Group { style, indent, width, parts }))
    }

    fn flatten(self, parts: &mut Vec<Text>) {
        match self {
            Self::Run(run) => run.into_iter().for_each(|part| part.flatten(parts)),
            other => parts.push(other),
        }
    }

    fn width(&self) -> isize {
        match self {
            Self::Word(word) => word.len() as isize,
            Self::Gap(_) => 1,
            Self::Run(parts) => parts.iter().map(Self::width).sum(),
            Self::Group(group) => group.width,
        }
    }

    pub fn on_one_line(&self) -> String {
        let mut line = String::new();
        self.append_to(&mut line);
        line
    }

    fn append_to(&self, line: &mut String) {
        match self {
            Self::Word(word) => line.push_str(word),
            Self::Gap(_) => line.push(' '),
            Self::Run(parts) => parts.iter().for_each(|part| part.append_to(line)),
            Self::Group(group) => group.parts.iter().for_each(|part| part.append_to(line)),
        }
    }

    pub fn on_lines(self) -> String {
        let mut page = Page { text: String::new(), column: 0, indent: 0 };
        if let Self::Group(group) = self.group(0) {
            page.write(&group);
        }
        page.text
    }
}

struct Page {
    text: String,
    column: isize,
    /// That of the last line.
    indent: isize,
}

impl Page {
    fn write(&mut self, group: &Group) {
        let (start, fits) = (self.column + group.indent, self.has_room(group.width));
        for (position, part) in group.parts.iter().enumerate() {
            match part {
                Text::Gap(offset) if !fits && self.must_break(group, position, start + offset) => {
                    self.new_line(start + offset);
                }
                Text::Group(inner) => {
                    if !fits && self.column > MAX_INDENT.max(start) {
                        self.new_line(start);
                    }
                    self.write(inner);
                }
                other => {
                    other.append_to(&mut self.text);
                    self.column += other.width();
                }
            }
        }
    }

    fn has_room(&self, width: isize) -> bool {
        self.column + width < MARGIN
    }

    fn must_break(&self, group: &Group, gap: usize, indent: isize) -> bool {
        let piece = group.parts[gap + 1..].iter().take_while(|part| !matches!(part, Text::Gap(_)));
        let is_needed = !self.has_room(1 + piece.map(Text::width).sum::<isize>());
        match group.style {
            Style::All => true,
            Style::Needed => is_needed,
            Style::Structural => self.column > self.indent && (is_needed || self.indent > indent),
        }
    }

    fn new_line(&mut self, indent: isize) {
        self.indent = indent.clamp(0, MAX_INDENT);
        self.column = self.indent;
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n(' ', self.indent as usize));
    }
}

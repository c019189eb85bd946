//! Markdown tables, padded so that they read well in a terminal too.

use std::fmt;

pub struct Table {
    rows: Vec<Vec<String>>,
    /// How many columns hold words; the rest hold numbers, and are set to the right.
    word_columns: usize,
}

impl Table {
    pub fn new(headings: &[&str], word_columns: usize) -> Table {
        Table {
            rows: vec![headings.iter().map(|&heading| heading.to_owned()).collect()],
            word_columns,
        }
    }

    pub fn row(&mut self, cells: Vec<String>) {
        self.rows.push(cells);
    }
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let widest = |column: usize| {
            self.rows.iter().map(|row| row[column].chars().count()).fold(3, usize::max)
        };
        let widths: Vec<usize> = (0..self.rows[0].len()).map(widest).collect();
        let rule = |(column, &width)| {
            format!("{:->width$}", if column < self.word_columns { "" } else { ":" })
        };
        let rules: Vec<String> = widths.iter().enumerate().map(rule).collect();
        for row in [&self.rows[0], &rules].into_iter().chain(&self.rows[1..]) {
            for (column, (cell, &width)) in row.iter().zip(&widths).enumerate() {
                if column < self.word_columns {
                    write!(out, "| {cell:<width$} ")?;
                } else {
                    write!(out, "| {cell:>width$} ")?;
                }
            }
            writeln!(out, "|")?;
        }
        Ok(())
    }
}

/// A figure, or an empty cell where there is none.
pub fn number(value: Option<f64>, decimals: usize) -> String {
    value.map(|value| format!("{value:.decimals$}")).unwrap_or_default()
}

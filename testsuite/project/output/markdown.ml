include Formats.Register (struct
  let name = "markdown"

  let print ~width:_ out names rows =
    let escape text = String.concat "\\|" (String.split_on_char '|' text) in
    let grid = Grid.make ~escape names rows in
    let rule width is_numeric = String.make (max 1 (width - 1)) '-' ^ if is_numeric then ":" else "-" in
    let lines = grid.heading :: List.map2 rule grid.widths grid.is_numeric :: grid.body in
    List.iter (Grid.print_line out ("| ", " | ", " |")) lines
end)

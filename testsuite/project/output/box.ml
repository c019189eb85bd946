include Formats.Register (struct
  let name = "box"

  let print ~width out names rows =
    let grid = Grid.make ~room:(width - (3 * List.length names) - 1) ~escape:Fun.id names rows in
    let dashes width = String.concat "" (List.init (width + 2) (Fun.const "─")) in
    let rule corners = Grid.print_line out corners (List.map dashes grid.widths) in
    let line = Grid.print_line out ("│ ", " │ ", " │") in
    rule ("┌", "┬", "┐");
    line grid.heading;
    rule ("├", "┼", "┤");
    List.iter line grid.body;
    rule ("└", "┴", "┘")
end)

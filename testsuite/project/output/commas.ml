include Formats.Register (struct
  let name = "csv"

  let print ~width:_ out names rows =
    let line fields = Printf.fprintf out "%s\n" (Csv.line fields) in
    line names;
    List.iter (fun row -> line (List.map Value.to_string (Array.to_list row))) rows
end)

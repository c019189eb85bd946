let () = Dynlink.loadfile "plugin.cmxs"

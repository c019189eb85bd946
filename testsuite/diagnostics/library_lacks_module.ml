let bytes = Marshal.to_string 1 []

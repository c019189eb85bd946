type 'a nested = [ `Value of 'a | `Deeper of 'a list nested ]

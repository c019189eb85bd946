let rec append front back =
  match front with [] -> back | head :: tail -> append tail back :: head :: front

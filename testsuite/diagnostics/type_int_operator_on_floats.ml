let area (width : float) (height : float) = width * height

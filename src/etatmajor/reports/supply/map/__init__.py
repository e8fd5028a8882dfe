"""What a supply map is made of, as parts that both the pictures and the board's canvas draw."""

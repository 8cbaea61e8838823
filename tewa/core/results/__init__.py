"""An evaluation's score files, and the questions that pages ask of them."""

module lucc

go 1.27

# Expressions and data.
	.data
start:	.byte	1+2*3, (1+2)*3, 1|2+4, 6&3<<1, 7/2, -7%4, ~1, !0, !5, 5!3, 010, 0b101, 0xFf
	.byte	1<2, 2<=1, 1==1, 1!=1, 1<>2, 1&&2, 0||0, 1+1==2
	.quad	-1>>1, 1<<63, 0xffffffffffffffff
	.short	-1, end-start
	.long	(end-start)/2, (end-start)*3>>1, later*2, -(start-end)
	.long	., .-start
	.octa	0x0123456789abcdeffedcba9876543210, -1
	.float	1.5, -0.1
	.double	3.141592653589793, 1e-320
	.ascii	"a\tb\\\"\101\x42;#", "/* no comment */"
	.asciz	"one", "two"
	.string16 "wide"
	.uleb128 127, 128, end-start
	.sleb128 -64, -65, start-end
	.skip	3, 7
	.space	200, 1
	.fill	3, 4, 0x11223344
	.fill	2, 8, -1
	.fill	later
	.p2align 4
	.byte	1
	.p2align 4,,3
	.balign	8, 0xcc
	.org	0x300, 0xee
	. = . + 2
	.skip	8-(2f-1f)
1:	.byte	/* a comment */ 8 /* and one
	over two lines */ .byte 9 ; .byte 10 # and another
2:
end:
	later = 5

# A symbol that is set again keeps its old value in earlier uses.
	n = 1
	.byte	n
	n = n + 1
	.byte	n
	.set	where, start
	.quad	where
	.set	where, end
	.rept	5000
	where = where + 4
	.endr
	.quad	where

# Macros, repetition and conditions.
	.macro	pair first:req, second=9, rest:vararg
	.byte	\first, \second
	.ifnb	\rest
	pair	\rest
	.endif
	.endm
	pair	1
	pair	1, 2, 3, 4, 5
	pair	1 2
	pair	1 + 1, (2 + 3)
	pair	second=3, first=4
	PAIR	"6"

	.macro	move size, from, to
unique\@: mov\size	\from, %\to\()x
	.endm
	move	l, $1, ea
	move	q, "8(%rsp,%rax,2)", rb

	.macro	outer name
	.macro	\name value
	.if	\value > 2
	.exitm
	.endif
	.byte	\value
	.endm
	.endm
	outer	inner
	inner	1
	inner	3
	.purgem	inner

	i = 0
	.rept	3
	.rept	2
	.byte	i
	i = i + 1
	.endr
	.endr
	.rept	0
	not an instruction
	.endr
	.irp	r, ax, bx
	push	%r\r
	.endr
	.irpc	digit, 123
	.byte	\digit
	.endr

	.if	0
	.if	undefined
	nonsense
	.else
	nonsense
	.endif
	.elseif	1
	.byte	20
	.else
	.byte	21
	.endif
	.ifdef	i; .byte 22; .endif
	.ifndef	j; .byte 23; .endif
	.ifc	a b, a b; .byte 24; .endif
	.ifnc	%rax,%rbx; .byte 25; .endif
	.ifeqs	"x", "y"; .byte 26; .endif
1:	nop
2:	.ifeq	2b-1b-1; .byte 27; .endif

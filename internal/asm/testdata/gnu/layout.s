# Jumps at the edge of their reach, and padding of every length.
	.irp	gap, 125, 126, 127, 128
1:	.skip	\gap, 0x90
	jmp	1b
	je	2f
	.skip	\gap, 0x90
2:
	.endr

# Each jump pushes the target of the one before it out of reach.
	jmp	1f
	.skip	100
	jmp	2f
	.skip	25
1:	.skip	100
	jmp	external
2:
# Padding absorbs the growth.
	.p2align 7
	jmp	external
	jne	1f
	.skip	110
	.p2align 7
1:
	length = 1
	.rept	20
	.p2align 5
	.skip	length, 0xcc
	length = length + 1
	.endr
	.irp	used, 40, 41, 126, 127, 168, 169
	.p2align 8, 0x90
	.skip	\used, 0xcc
	.endr
	.p2align 8
	.nops	13
3:	movl	$4f-3b, %eax
	addl	$3b-1b, %eax
4:

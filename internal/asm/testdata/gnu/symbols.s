# Bindings, aliases, sections, and which references the linker must see.
	.file	"symbols.c"
	.globl	global, hidden, indirect
	.hidden	hidden
	.weak	weak, missing
	.globl	weak
	.type	global, @function
	.type	indirect, %gnu_indirect_function
global:	nop
	.size	global, .-global
hidden:	nop
weak:	nop
local:	nop
indirect: nop
"with space": nop
"quo\"te": nop
naïve:	nop

	.irp	target, global, hidden, weak, local, indirect, cold, missing, alias, weakalias, renamed
	call	\target
	call	\target@PLT
	jmp	\target
	jne	\target@PLT
	lea	\target+1(%rip), %rax
	mov	\target@GOTPCREL(%rip), %rax
	.endr
	call	"with space"
	lea	.Lstring(%rip), %rax
	mov	$.Lstring, %eax
	mov	$.Lstring+1, %eax
	call	optional
	call	versioned

	.set	alias, global
	.weak	weakalias
	weakalias = local
	.set	renamed, elsewhere
	.weakref optional, maybe
	.symver	versioned, versioned@V1
	.symver	global, global@@V2
	.globl	answer
	answer = 42

	.section .text.unlikely
	nop
cold:	jmp	local

	.section .rodata.str1.1,"aMS",@progbits,1
	.string	"first"
.Lstring: .string "second"

	.section .rodata
table:	.long	local-table, cold-table, missing-., .Lstring-table
	.quad	global, local+3, .Lstring, hidden-local

	.comm	common, 24, 8
	.comm	guessed, 6
	.local	private
	.comm	private, 100, 32
	.lcomm	small, 4
	.bss
zeros:	.zero	1<<33

	.section .text.inline,"axG",@progbits,inline,comdat
	.weak	inline
inline:	call	missing
	.pushsection .data.extra,"aw?"
	.quad	inline
	.popsection
	ret
	.section .init_array.00101,"aw"
	.quad	global
	.previous
	ret
	.section "odd name","aR"
	.byte	1
	.section .note.mine,"a"
	.long	0
	.section patches,"awo",@progbits,global
	.quad	global

	.data
	.byte	1
	.subsection 2
last:	.byte	3
	.data	1
	.byte	2
	.balign	4
	.data
	.quad	last
	.ident	"a compiler"
	.section .note.GNU-stack,"",%progbits

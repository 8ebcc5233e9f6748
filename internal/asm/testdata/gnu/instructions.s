# Spellings that the compiler's own printer never uses.
	mov	%eax, %ebx
	mov	$1, %al
	mov	$-1, %rax
	mov	$0xffffffff, %rax
	movq	$external, %rax
	movl	$external+4, %eax
	movabs	$1, %rax
	movabsq	external, %rax
	mov	%ah, (%rbx)
	mov	%sil, %dil
	movw	%ax, %ds
	mov	%eax, %es
	mov	%fs, %eax
	mov	%fs:0x28, %rax
	mov	%ds:(%rax), %eax
	mov	%ds:(%rbp), %eax
	mov	(%eax,%ecx,2), %edx
	mov	(1+2)*4(%rax), %edx
	mov	(8), %edx
	mov	(,%rcx,8), %rdx
	mov	8( %rax , %rcx ), %rdx
	MOVL	%EAX, %R8D
	movzx	%al, %ecx
	movzx	%ax, %rcx
	movsx	%al, %cx
	movsx	%eax, %rcx
	movsxd	(%rax), %rcx
	movzbl	%ah, %ecx
	movd	%rax, %xmm1
	movd	%xmm1, %rax
	movq	%xmm1, (%rax)
	lea	0xd76aa478(%rax,%rcx), %eax
	lea	external(%rax), %eax
	lea	8(%rip), %rax
	cmpl	$7, external(%rip)
	crc32b	%al, %rcx
	crc32	%ax, %ecx
	xchg	%eax, %eax
	xchg	%rax, %rax
	xchg	%ax, %ax
	xchg	(%rdi), %ecx
	sal	%eax
	sall	$1, (%rax)
	shld	%cl, %eax, %ebx
	imul	$10, %eax
	div	%ecx, %eax
	andl	$~15, %eax
	andw	$0xfff0, %ax
	cmpb	$'a', %al
	cmpb	$'#, %al
	cmpb	$'\n', %al
	push	$1
	push	$1000
	push	(%rax)
	pushfq
	popf
	enter	$16, $1
	leaveq
	int	$3
	int	$0x80
	inb	$0x60, %al
	outb	%al, (%dx)
	cdqe; cqo; cdq
	setz	%al
	setnae	(%rax)
	cmovnzl	%eax, %ebx
	cmovl	%eax, %ebx
	cmovb	%eax, %ebx
	callq	*%rax
	call	*external@GOTPCREL(%rip)
	jmpq	*8(%rax)
	notrack jmp *%rax
	retq
	ret	$8
1:	loop	1b
	jrcxz	1b
	{disp32} jmp 1b
	jc	1b
	jnle	1b

# Prefixes, joined and apart.
	rep ret
	rep; nop
	rep stosw
	rep; movsq (%rsi), %es:(%rdi)
	rep; stosb %al, %es:(%rdi)
	repne scasb
	rep bsfq %rdi, %rax
	lock addw $1, %gs:(%rax)
	lock; cmpxchg16b (%rdi)
	lock
	incl	(%rax)
	cs nopw	0(%rax,%rax)

# Thread-local storage.
	data16 leaq local@tlsgd(%rip), %rdi
	.value	0x6666
	rex64
	call	__tls_get_addr@PLT
	leaq	local@tlsld(%rip), %rdi
	movl	4+local@dtpoff(%rax), %eax
	movq	foreign@gottpoff(%rip), %rax
	movl	%fs:local@tpoff+8, %eax
	addq	$local@tpoff, %rax

# x87, whose subtractions AT&T syntax names the other way round.
	fsubp
	fsubrp	%st, %st(2)
	fsub	%st, %st(1)
	fdivr	%st(3), %st
	fdivp	%st(1)
	fildll	(%rax)
	fistpq	(%rax)
	fld	%st(0)
	fucomip	%st(1), %st
	fcompi	%st(1)
	fnstsw	%ax
	fstcw	(%r8)

# Vectors.
	cmpltsd	%xmm1, %xmm0
	cmpunordps (%rax), %xmm9
	vcmpge_oqpd %ymm1, %ymm2, %ymm3
	pclmulhqlqdq %xmm1, %xmm0
	vpclmullqhqdq %xmm1, %xmm2, %xmm0
	cvtsi2sd %rax, %xmm0
	cvtsi2sd %eax, %xmm0
	cvttsd2siq %xmm0, %rax
	pmovmskb %xmm0, %rax
	pextrw	$1, %xmm0, (%rax)
	vcvtpd2psy (%rax), %xmm0
	vcvtpd2ps %ymm1, %xmm0
	vmovaps	%ymm8, %ymm1
	{vex3} vpxor %xmm0, %xmm0, %xmm0
	{vex} vpxor %xmm0, %xmm0, %xmm0

	.section .tbss,"awT",@nobits
local:	.zero	16

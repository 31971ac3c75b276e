"""Model-written versions of the six routines that Figure 4 of Lau, Domingos and Weld (2003) names."""


def array_sum(at, total, A):
    total = 0
    at = 0
    while at < len(A):
        total = total + A[at]
        at = at + 1


def bubble_sort(top, at, spare, A):
    top = len(A) - 1
    while top > 0:
        at = 0
        while at < top:
            if A[at] > A[at + 1]:
                spare = A[at]
                A[at] = A[at + 1]
                A[at + 1] = spare
            at = at + 1
        top = top - 1


def fibonacci(n, old, new, spare):
    old = 0
    new = 1
    while n > 0:
        spare = old + new
        old = new
        new = spare
        n = n - 1


def find_min(at, least, A):
    least = 0
    at = 1
    while at < len(A):
        if A[at] < A[least]:
            least = at
        at = at + 1


def gcd(a, b, rest):
    while b > 0:
        rest = a % b
        a = b
        b = rest


def primality_test(n, divisor, prime):
    prime = 1
    divisor = 2
    while divisor < n:
        if n % divisor == 0:
            prime = 0
        divisor = divisor + 1

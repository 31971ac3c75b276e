"""Model-written routines to record and recover. A capital letter names an array."""


def power(base, exponent, result):
    exponent = abs(exponent) % 20
    result = 1
    while exponent > 0:
        if exponent % 2 == 1:
            result = result * base
        base = base * base
        exponent = exponent // 2


def selection_sort(i, j, least, spare, A):
    i = 0
    while i < len(A) - 1:
        least = i
        j = i + 1
        while j < len(A):
            if A[j] < A[least]:
                least = j
            j = j + 1
        spare = A[i]
        A[i] = A[least]
        A[least] = spare
        i = i + 1


def prefix_sums(i, A):
    i = 1
    while i < len(A):
        A[i] = A[i] + A[i - 1]
        i = i + 1


def reverse_digits(n, result):
    n = abs(n * 37)
    result = 0
    while n > 0:
        result = result * 10 + n % 10
        n = n // 10


def count_signs(i, up, down, A):
    up = 0
    down = 0
    i = 0
    while i < len(A):
        if A[i] > 0:
            up = up + 1
        else:
            down = down + 1
        i = i + 1


def centre(i, total, A):
    total = 0
    i = 0
    while i < len(A):
        total = total + A[i]
        i = i + 1
    total = total // len(A)
    i = 0
    while i < len(A):
        A[i] = A[i] - total
        i = i + 1


def count_between(i, count, low, high, A):
    count = 0
    i = 0
    while i < len(A):
        if A[i] > low and A[i] < high:
            count = count + 1
        i = i + 1


def gcd_by_subtraction(a, b):
    a = abs(a) + 1
    b = abs(b) + 1
    while a != b:
        if a > b:
            a = a - b
        else:
            b = b - a


def second_largest(i, first, second, A):
    first = max(A[0], A[1])
    second = min(A[0], A[1])
    i = 2
    while i < len(A):
        if A[i] > first:
            second = first
            first = A[i]
        elif A[i] > second:
            second = A[i]
        i = i + 1


def distance(i, total, A, B):
    total = 0
    i = 0
    while i < len(A):
        total = total + abs(A[i] - B[i])
        i = i + 1


def partition(i, j, pivot, spare, A):
    i = 0
    j = 0
    while j < len(A):
        if A[j] < pivot:
            spare = A[i]
            A[i] = A[j]
            A[j] = spare
            i = i + 1
        j = j + 1


def sum_until_over(i, total, limit, A):
    total = 0
    i = 0
    while i < len(A):
        total = total + A[i]
        if total > limit:
            break
        i = i + 1


def checksum(i, h, A):
    h = 7
    i = 0
    while i < len(A):
        h = (h * 31 + A[i]) % 101
        i = i + 1


def count_inversions(i, j, count, A):
    count = 0
    i = 0
    while i < len(A):
        j = i + 1
        while j < len(A):
            if A[i] > A[j]:
                count = count + 1
            j = j + 1
        i = i + 1


def zero_outliers(i, A):
    i = 0
    while i < len(A):
        if A[i] < -60 or A[i] > 60:
            A[i] = 0
        i = i + 1


def sort_three(a, b, c, spare):
    if a > b:
        spare = a
        a = b
        b = spare
    if b > c:
        spare = b
        b = c
        c = spare
    if a > b:
        spare = a
        a = b
        b = spare


def longest_rise(i, length, best, A):
    length = 1
    best = 1
    i = 1
    while i < len(A):
        if A[i] > A[i - 1]:
            length = length + 1
        else:
            length = 1
        if length > best:
            best = length
        i = i + 1


def count_bits(n, count):
    n = n * n
    count = 0
    while n != 0:
        count = count + n % 2
        n = n // 2

/* A routine to record with gdb: see docs/trace.md. */

void insertion_sort(int *items, int count) {
    int i, j, key;
    i = 1;
    while (i < count) {
        key = items[i];
        j = i - 1;
        while (j >= 0 && items[j] > key) {
            items[j + 1] = items[j];
            j--;
        }
        items[j + 1] = key;
        i++;
    }
}

int main(void) {
    int first[] = {31, -4, 15, 9, -26, 5};
    int second[] = {27, 18, 28, -18};
    int third[] = {-14, 42, 13, 56, 13, 73, -9};
    insertion_sort(first, 6);
    insertion_sort(second, 4);
    insertion_sort(third, 7);
    return 0;
}

export type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

const BLANK = 'Write something here. Spaces alone do not count.';

/** A browser takes spaces for an answer, and the server does not. */
export function refuseBlank(control: Control): void {
  const isBlank = control.required && control.value !== '' && control.value.trim() === '';
  if (isBlank) control.setCustomValidity(BLANK);
  else if (control.validationMessage === BLANK) control.setCustomValidity('');
}

/** What is wrong with a control, in a sentence that says what to do. */
export function problemWith(control: Control): string {
  const { validity, validationMessage } = control;
  if (validity.customError) return validationMessage;
  if (control instanceof HTMLSelectElement) return 'Choose one of these.';
  if (validity.badInput) return 'Write a number here.';
  if (validity.valueMissing) return control.type === 'file' ? 'Choose a file.' : 'Fill this in.';
  if (validity.tooLong) return `Write ${control.maxLength} characters at most.`;
  if (!(control instanceof HTMLInputElement)) return validationMessage;
  if (validity.rangeUnderflow) return `Give ${control.min} or more.`;
  if (validity.rangeOverflow) return `Give ${control.max} or less.`;
  if (validity.stepMismatch) return 'Give a whole number.';
  if (validity.typeMismatch && control.type === 'url') return 'Give a whole web address, such as https://example.org.';
  return validity.patternMismatch && control.title ? control.title : validationMessage;
}

package shell

// readings enumerates the combinations of values that a command's variables
// could have, like an odometer that gains a wheel for each variable it meets.
type readings struct {
	wheels     []wheel
	summarised bool // there are too many, so each variable has just its summary
}

type wheel struct {
	name     string
	at, size int
}

// eachReading calls f once for each combination of the choices that f makes.
// Expansion has no side effects; those are walked once, by effects.
func (w *walker) eachReading(f func()) {
	w.readings = readings{}
	for n := 1; w.spend(1); n++ {
		f()
		wheels := w.readings.wheels
		for len(wheels) > 0 && wheels[len(wheels)-1].at+1 == wheels[len(wheels)-1].size {
			wheels = wheels[:len(wheels)-1]
		}
		if len(wheels) == 0 {
			return
		}
		wheels[len(wheels)-1].at++
		w.readings.wheels = wheels
		if n == 2*maxValues {
			w.readings = readings{summarised: true}
		}
	}
}

// turn returns which of size alternatives the current reading takes.
func (w *walker) turn(name string, size int) int {
	w.spend(len(w.readings.wheels) / 8)
	for _, wheel := range w.readings.wheels {
		if wheel.name == name {
			return wheel.at
		}
	}
	w.readings.wheels = append(w.readings.wheels, wheel{name: name, size: size})
	return 0
}

// choose returns the variable's value in the current reading.
func (w *walker) choose(name string) value {
	vs := w.get(name)
	v := vs[0]
	if len(vs) > 1 && w.readings.summarised {
		v = w.blur(vs)
	} else if len(vs) > 1 {
		v = vs[w.turn(name, len(vs))]
	}
	if !w.spend(v.size() / 64) {
		return nil
	}
	return v
}

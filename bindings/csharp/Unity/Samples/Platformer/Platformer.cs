#nullable enable
using LibFsm.Unity;
using UnityEngine;

namespace LibFsm.Samples
{
    /// <summary>
    /// Runs and jumps, with coyote time and a jump buffer. A hit stuns it, and it then goes on with
    /// what it was doing. Put it on an object with a 2D collider, above a floor.
    /// </summary>
    [RequireComponent(typeof(Rigidbody2D))]
    public sealed class Platformer : FSMBehaviour
    {
        public float RunSpeed = 6, JumpSpeed = 9, Gravity = 40;
        public float JumpSeconds = 0.2f, CoyoteSeconds = 0.1f, BufferSeconds = 0.15f;

        /// <summary>From -1 to 1. With the Input System, set it and call PressJump.</summary>
        public float Move;

        private Rigidbody2D _body = null!;
        private float _stunSeconds;

        public Platformer() => UpdateMode = UpdateMode.Fixed;

        public enum State { Body, Able, Ground, Air, Coyote, Jump, Fall, Stunned }

        private enum Cue { Jump, Bump, Hit }

        private interface ICollides
        {
            void OnCollision(Vector2 normal);
        }

        private bool IsGrounded => _body.IsTouching(new ContactFilter2D
        {
            useNormalAngle = true,
            minNormalAngle = 45,
            maxNormalAngle = 135,
        });

        private Vector2 Velocity
        {
#if UNITY_6000_0_OR_NEWER
            get => _body.linearVelocity;
            set => _body.linearVelocity = value;
#else
            get => _body.velocity;
            set => _body.velocity = value;
#endif
        }

        public void PressJump() => Machine.Fire(Cue.Jump);

        public void TakeHit(Hit hit) => Machine.Fire(Cue.Hit, hit);

        protected override void Build(FSMSystem machine)
        {
            _body = GetComponent<Rigidbody2D>();
            (_body.gravityScale, _body.freezeRotation) = (0, true);
            StateOptions In(State parent) => new() { Parent = parent };

            // Each level adds its own physics, from the outside in.
            machine.AddState(State.Body, onFixedUpdate: dt => Rise(Velocity.y - Gravity * dt));
            machine.AddState(State.Able, options: In(State.Body), onFixedUpdate: _ => Steer());
            machine.AddState(State.Ground, In(State.Able));
            machine.AddState(State.Air, In(State.Able));
            machine.AddState(State.Coyote, In(State.Air));
            machine.AddState(State.Jump, new Jumping(), In(State.Air));
            machine.AddState(State.Fall, In(State.Air));
            machine.AddState(State.Stunned, new Stunned(), In(State.Body));

            machine.From(State.Ground).When(() => !IsGrounded).To(State.Coyote);
            machine.From(State.Coyote).After(() => CoyoteSeconds).To(State.Fall);
            machine.From(State.Jump).After(() => JumpSeconds).To(State.Fall);
            machine.From(State.Jump).On(Cue.Bump).To(State.Fall);
            machine.From(State.Air).When(() => Velocity.y <= 0 && IsGrounded).To(State.Ground);

            // A press is good for a while, in any state that can jump.
            machine.AddVariable("jump_until", -1);
            machine.From(State.Body).On(Cue.Jump)
                .Do(() => machine.Set("jump_until", machine.Clock + BufferSeconds)).Stay();
            foreach (State from in new[] { State.Ground, State.Coyote })
            {
                machine.From(from).Always().When("_clock <= jump_until")
                    .Do("jump_until = -1").To(State.Jump);
            }

            machine.From(State.Able).On(Cue.Hit).Push(State.Stunned);
            machine.From(State.Stunned).After(() => _stunSeconds).Pop();
        }

#if ENABLE_LEGACY_INPUT_MANAGER
        private void Update()
        {
            Move = Input.GetAxisRaw("Horizontal");
            if (Input.GetButtonDown("Jump")) PressJump();
        }
#endif

        private void OnCollisionEnter2D(Collision2D collision)
        {
            if (!HasMachine) return; // Unity also tells components that are disabled.
            foreach (ICollides state in Machine.EachActive<ICollides>())
            {
                state.OnCollision(collision.GetContact(0).normal);
            }
        }

        private void Steer() => Velocity = new Vector2(Move * RunSpeed, Velocity.y);

        private void Rise(float speed) => Velocity = new Vector2(Velocity.x, speed);

        public struct Hit
        {
            public Vector2 Knockback;
            public float Seconds;
        }

        private sealed class Jumping : FSMState<Platformer>, ICollides
        {
            public override void OnEnter(Change change) => Owner.Rise(Owner.JumpSpeed);

            public override void OnResume(Change change) => Owner.Rise(Owner.JumpSpeed);

            public override void OnFixedUpdate(float dt) => Owner.Rise(Owner.JumpSpeed);

            public void OnCollision(Vector2 normal)
            {
                if (normal.y < -0.7f) Fire(Cue.Bump);
            }
        }

        private sealed class Stunned : FSMState<Platformer>, ICollides
        {
            private float _push;

            public override void OnEnter(Change change)
            {
                Hit hit = change.Data<Hit>();
                (Owner.Velocity, Owner._stunSeconds) = (hit.Knockback, hit.Seconds);
                _push = Mathf.Abs(hit.Knockback.x);
            }

            /// <summary>It bounces off a wall.</summary>
            public void OnCollision(Vector2 normal)
            {
                if (Mathf.Abs(normal.x) < 0.7f) return;
                Owner.Velocity = new Vector2(normal.x * _push / 2, Owner.Velocity.y);
            }
        }
    }
}

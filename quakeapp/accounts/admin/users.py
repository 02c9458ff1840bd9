from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import admin as auth
from django.contrib.auth.forms import AdminUserCreationForm, UserChangeForm
from django.contrib.auth.models import Group, User
from django.db.models import QuerySet
from django.http import HttpRequest

from quakeapp.accounts.models import audit
from quakeapp.accounts.roles import Role

DUTIES = {
    Role.OPERATOR: "Operator: watches the map and works on incidents",
    Role.ANNOTATOR: "Annotator: labels posts",
    Role.ADJUDICATOR: "Adjudicator: labels posts and settles disputes",
    Role.ADMIN: "Admin: everything, these pages included",
}


def roles_of(user: User) -> list[str]:
    return [group.name for group in user.groups.all()] + [Role.ADMIN.value] * user.is_superuser


class RolesForm(forms.ModelForm):
    """Roles in place of Django's groups and two flags."""

    roles = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple, required=False)

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        groups = {name: name for name in Group.objects.values_list("name", flat=True)}
        self.fields["roles"].choices = (groups | DUTIES).items()  # type: ignore[attr-defined]
        self.initial["roles"] = roles_of(self.instance) if self.instance.pk else []


class AddForm(RolesForm, AdminUserCreationForm):
    pass


class ChangeForm(RolesForm, UserChangeForm):
    def clean(self) -> None:
        super().clean()
        stays_admin = self.cleaned_data.get("is_active") and Role.ADMIN in self.cleaned_data.get("roles", [])
        others = User.objects.filter(is_superuser=True, is_active=True).exclude(pk=self.instance.pk)
        if not (stays_admin or others.exists()):
            raise forms.ValidationError("This is the only admin. Make someone else one first.")


admin.site.unregister([User, Group])


@admin.register(User)
class UserAdmin(auth.UserAdmin):
    form, add_form = ChangeForm, AddForm
    list_display = ["username", "email", "role_names", "is_active", "last_login"]
    list_filter = ["is_active", "groups"]
    add_fieldsets = ((None, {"fields": ("username", "email", "password1", "password2", "roles")}),)
    fieldsets = [
        (None, {"fields": ["username", "password", "email", "first_name", "last_name"]}),
        ("Access", {"fields": ["roles", "is_active", "last_login"]}),
    ]
    readonly_fields = ["last_login"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).prefetch_related("groups")

    @admin.display(description="roles")
    def role_names(self, user: User) -> str:
        return ", ".join(roles_of(user))

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # Deactivating keeps their votes and reviews under their name.

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        user, roles = form.instance, form.cleaned_data["roles"]
        if "roles" in form.changed_data:
            user.is_staff = user.is_superuser = Role.ADMIN in roles
            user.save(update_fields=["is_staff", "is_superuser"])
            user.groups.set(Group.objects.filter(name__in=roles))
            audit(request.user, "set roles", user, ", ".join(roles) or "none")


@admin.register(Group)
class GroupAdmin(auth.GroupAdmin):
    """The built-in roles are found by name. They can be given more permissions, but not renamed or deleted."""

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["name"] if obj and obj.name in Role.values else []

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_delete_permission(request, obj) and not (obj and obj.name in Role.values)
